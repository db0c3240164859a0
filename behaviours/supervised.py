"""A SPADE behaviour that outlives its own crashes and stops when told to."""

import asyncio
import typing
from datetime import timedelta
from typing import Any

from spade.behaviour import CyclicBehaviour

from behaviours.switchboard import Switchboard

FIRST_PAUSE = timedelta(milliseconds=100)
LONGEST_PAUSE = timedelta(seconds=30)


class Host(typing.Protocol):
    """What a behaviour needs of its agent."""

    board: Switchboard

    def report_crash(self, behaviour: "Supervised", error: Exception) -> None: ...


class Supervised(CyclicBehaviour):
    """SPADE drops a behaviour for good at its first exception. This one reports it and goes on."""

    agent: Any

    def __init__(self, name: str) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.name = name
        self.runs = 0
        self.crashes = 0
        self._pause = FIRST_PAUSE
        self._tasks: set[asyncio.Task[None]] = set()

    def __str__(self) -> str:
        return self.name

    @property
    def host(self) -> Host:
        return typing.cast(Host, self.agent)

    @property
    def board(self) -> Switchboard:
        return self.host.board

    @property
    def busy(self) -> bool:
        """Whether it is at work outside any conversation, as opposed to waiting for work."""
        return False

    def describe(self) -> str:
        return "running"

    def start(self) -> None:
        self.spawn(self._start())
        self.is_running = True

    def spawn(self, work: typing.Coroutine[Any, Any, None]) -> None:
        """Runs `work` beside the behaviour, until the behaviour is halted."""
        task = asyncio.create_task(work, name=self.name)
        self._tasks.add(task)
        task.add_done_callback(self._reap)

    async def halt(self) -> None:
        self.kill()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def crashed(self, error: Exception) -> None:
        self.crashes += 1
        self.host.report_crash(self, error)

    def _reap(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            self.crashed(error)

    async def _step(self) -> None:
        # Replaces SPADE's loop, which also swallows cancellation and so can hang a shutdown.
        while not self.is_killed():
            try:
                await self.run()
                self._pause = FIRST_PAUSE
                await asyncio.sleep(0)
            except Exception as error:  # noqa: BLE001 - this is the supervisor
                self.crashed(error)
                await self.board.clock.sleep_until(self.board.clock.now() + self._pause)
                self._pause = min(self._pause * 2, LONGEST_PAUSE)


class Standby(Supervised):
    """A behaviour with no loop of its own: all its work is in tasks that it spawns."""

    async def run(self) -> None:
        await asyncio.Event().wait()
