"""Sends through Apprise, which is large and blocks, in a process that lives only while in use."""

import asyncio
import itertools
import json
import os
import signal
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from agents.privacy.delivery.jobs import Job, Outcome
from agents.privacy.delivery.notes import Note
from agents.privacy.delivery.wording import TEST
from agents.runtime.addresses import Network

SEND_SECONDS = 40  # with the pause after it, a first retry still comes within a minute
IDLE_SECONDS = 60
# Behind a proxy the real address cannot be judged, and ~/.netrc is not a channel's to use.
_ENVIRONMENT = {"no_proxy": "*", "NO_PROXY": "*", "NETRC": os.devnull}


class Sender:
    def __init__(self, allow_private: Collection[Network], seconds: float = SEND_SECONDS) -> None:
        self._allowed = [str(network) for network in allow_private]
        self._seconds = seconds
        self._numbers = itertools.count()
        self._waiting: dict[int, asyncio.Future[Outcome]] = {}
        self._lock = asyncio.Lock()
        self._running: tuple[Process, asyncio.Task[None]] | None = None

    async def check(self, url: str) -> Outcome:
        """Whether the URL loads and may be reached, and a label for it that holds no secret."""
        return await self._run(url, [TEST], rehearsal=True)

    async def send(self, url: str, notes: Sequence[Note]) -> Outcome:
        """One message, with as many of the notes as fit."""
        return await self._run(url, notes, rehearsal=False)

    async def close(self) -> None:
        if self._running:
            process, listening = self._running
            _kill(process)
            await listening

    async def _run(self, url: str, notes: Sequence[Note], *, rehearsal: bool) -> Outcome:
        job = Job(next(self._numbers), url, list(notes), self._allowed, self._seconds, rehearsal)
        answer = self._waiting[job.number] = asyncio.Future[Outcome]()
        try:
            process = await self._process()
            assert process.stdin
            process.stdin.write(json.dumps(job).encode() + b"\n")
            return await asyncio.wait_for(answer, self._seconds)
        except TimeoutError:
            return Outcome(trouble=f"the service did not answer within {self._seconds:g} s")
        finally:
            del self._waiting[job.number]

    async def _process(self) -> Process:
        async with self._lock:
            if self._running is None:
                process = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-m", f"{__package__}.worker"),
                    stdin=PIPE,
                    stdout=PIPE,
                    stderr=DEVNULL,
                    cwd=Path(__file__).parents[3],
                    env=os.environ | _ENVIRONMENT,
                    start_new_session=True,
                )
                self._running = process, asyncio.create_task(self._listen(process))
            return self._running[0]

    async def _listen(self, process: Process) -> None:
        try:
            while line := await self._next_line(process):
                number, outcome = json.loads(line)
                if (answer := self._waiting.get(number)) and not answer.done():
                    answer.set_result(Outcome(*outcome))
        finally:
            self._running = None
            _kill(process)
            for answer in self._waiting.values():
                if not answer.done():
                    answer.set_result(Outcome(trouble="the process that runs Apprise ended"))
            await process.wait()

    async def _next_line(self, process: Process) -> bytes:
        """Empty once the process has ended, or has been idle for long."""
        assert process.stdout
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(IDLE_SECONDS):
                    return await process.stdout.readline()
            if not self._waiting:
                return b""


def _kill(process: Process) -> None:
    """With the jobs that it has forked."""
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
