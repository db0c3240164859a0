"""Time, injected everywhere so that a month can pass in a second."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

Cancel = Callable[[], None]


class Clock:
    """The real time."""

    def now(self) -> datetime:
        return datetime.now(UTC)

    def call_at(self, when: datetime, callback: Callable[[], None]) -> Cancel:
        delay = (when - self.now()).total_seconds()
        return asyncio.get_running_loop().call_later(max(delay, 0), callback).cancel

    @asynccontextmanager
    async def deadline(self, when: datetime) -> AsyncIterator[None]:
        """`asyncio.timeout_at`, on this clock."""
        async with asyncio.timeout(None) as timeout:
            cancel = self.call_at(when, lambda: timeout.reschedule(0))
            try:
                yield
            finally:
                cancel()

    async def sleep_until(self, when: datetime) -> None:
        if when <= self.now():
            return
        woken = asyncio.Event()
        cancel = self.call_at(when, woken.set)
        try:
            await woken.wait()
        finally:
            cancel()


@dataclass(eq=False)
class _Timer:
    when: datetime
    callback: Callable[[], None]
    disarm: Cancel = lambda: None


class SteppedClock(Clock):
    """Moves when told to. A `running` one also moves by itself, so that deadlines still pass."""

    def __init__(self, start: datetime, *, running: bool = False) -> None:
        self._reading = start
        self._started = super().now() if running else None
        self._timers: set[_Timer] = set()

    def now(self) -> datetime:
        if self._started is None:
            return self._reading
        return self._reading + (super().now() - self._started)

    def advance(self, by: timedelta) -> None:
        self._reading += by
        for timer in sorted(self._timers, key=lambda timer: timer.when):
            self._arm(timer)

    def call_at(self, when: datetime, callback: Callable[[], None]) -> Cancel:
        timer = _Timer(when, callback)
        self._timers.add(timer)
        self._arm(timer)
        return lambda: self._forget(timer)

    def _arm(self, timer: _Timer) -> None:
        def fire() -> None:
            self._forget(timer)
            timer.callback()

        timer.disarm()
        if self._started is not None or timer.when <= self.now():
            timer.disarm = super().call_at(timer.when, fire)

    def _forget(self, timer: _Timer) -> None:
        timer.disarm()
        self._timers.discard(timer)
