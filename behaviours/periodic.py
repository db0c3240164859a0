"""Work that recurs, on the injected clock."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import datetime, timedelta

from behaviours.clock import Cancel
from behaviours.errors import Setback
from behaviours.supervised import Supervised

RETRY = timedelta(seconds=2)


class Periodic(Supervised):
    """Ticks at once and then every `period`. After a gap it ticks once, not once per miss.

    A tick may return the time of the next one. One that meets a `Setback` is soon tried again.
    """

    def __init__(
        self, name: str, period: timedelta, tick: Callable[[], Awaitable[datetime | None]]
    ) -> None:
        super().__init__(name)
        self.period = period
        self._tick = tick
        self._due: datetime | None = None
        self._alarm = asyncio.Event()
        self._sooner: tuple[datetime, Cancel] | None = None

    @property
    def busy(self) -> bool:
        if self._alarm.is_set() or self._due is None:
            return True
        return (
            min(self._due, self._sooner[0] if self._sooner else self._due) <= self.board.clock.now()
        )

    def describe(self) -> str:
        return f"every {self.period.total_seconds():g} s"

    def wake(self) -> None:
        """Brings the next tick forward to now."""
        self._alarm.set()

    def wake_by(self, when: datetime) -> None:
        """Has a tick come at that time, unless an earlier call asked for a sooner one."""
        if self._sooner:
            if self._sooner[0] <= when:
                return
            self._sooner[1]()
        self._sooner = when, self.board.clock.call_at(when, self._woken)

    def _woken(self) -> None:
        self._sooner = None
        self.wake()

    async def run(self) -> None:
        clock = self.board.clock
        self._alarm.clear()
        self._due = None
        started = clock.now()
        try:
            self._due = await self._tick() or started + self.period
        except Setback:
            self._due = clock.now() + min(self.period, RETRY)
        finally:
            self._due = self._due or clock.now() + self.period
            self.runs += 1
        cancel = clock.call_at(self._due, self._alarm.set)
        try:
            await self._alarm.wait()
        finally:
            cancel()
