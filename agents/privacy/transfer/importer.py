"""Imports under way. Each is read, compared with what is watched, and added batch by batch."""

import asyncio
import itertools
import sys
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from agents.privacy.transfer.entries import REFUSED, Entry, subject
from agents.privacy.transfer.listing import all_watches
from behaviours.errors import Refused, Setback
from behaviours.request import request
from behaviours.supervised import Supervised
from ontology.roles import Role
from ontology.watching import AddWatches, WatchesAdded, WatchPlan

MAX_BYTES = 256 * 2**20
# A batch is one of the monitor's transactions, and its other work waits for it.
BATCH, BATCH_BYTES = 100, 200_000
SAMPLE = 10
WATCHED = "you are watching it already"


@dataclass
class Import:
    id: int
    state: Literal["reading", "preview", "adding", "done", "failed"] = "reading"
    problem: str | None = None
    rows: int = 0
    new: int = 0
    prices: int = 0
    added: int = 0
    notes: list[str] = field(default_factory=list)
    sample: list[WatchPlan] = field(default_factory=list)
    skipped: list[tuple[str, str, str]] = field(default_factory=list)  # row, text and reason
    waiting: list[bytes] = field(default_factory=list)  # as JSON, a tenth the size of entries
    at_rest: asyncio.Event = field(default_factory=asyncio.Event)

    def take(self, line: bytes, watched: set[str]) -> None:
        entry = Entry.model_validate_json(line)
        if not (plan := entry.plan) and not entry.reason:
            self.notes.append(entry.text)
            return
        self.rows += 1
        if not plan or subject(plan.wish, plan.urls) in watched:
            self.skipped.append((entry.row, entry.text, entry.reason or WATCHED))
            return
        self.new += 1
        self.prices += sum(len(past.points) for past in plan.histories)
        self.waiting.append(line)
        if len(self.sample) < SAMPLE:
            self.sample.append(plan.model_copy(update={"histories": ()}))


class Importer(Supervised):
    """Holds each persona's latest import, in memory. One that is cut off is simply made again."""

    def __init__(self) -> None:
        super().__init__("imports")
        self._latest: dict[str, Import] = {}
        self._numbers = itertools.count(1)

    @property
    def busy(self) -> bool:
        return not all(job.at_rest.is_set() for job in self._latest.values())

    def describe(self) -> str:
        return "importing" if self.busy else "waiting"

    async def run(self) -> None:
        await asyncio.Event().wait()  # all its work is spawned

    def find(self, persona: str, number: int | None) -> Import:
        job = self._latest.get(persona)
        if job is None or number not in (None, job.id):
            raise Refused("not-found", "there is no such import; send the file or the list again")
        return job

    def begin(self, persona: str, content: bytes, preview: bool) -> Import:
        if len(content) > MAX_BYTES:
            raise Refused("invalid", f"the file is larger than the limit of {MAX_BYTES:,} bytes")
        if persona in self._latest and not self._latest[persona].at_rest.is_set():
            raise Refused("conflict", "another import is under way; wait for it to end")
        job = self._latest[persona] = Import(next(self._numbers))
        self.spawn(self._attend(job, self._read(job, persona, content, preview)))
        return job

    def forget(self, persona: str) -> None:
        self._latest.pop(persona, None)

    def confirm(self, persona: str, job: Import) -> None:
        if job.state == "preview":
            job.state = "adding"
            job.at_rest.clear()
            self.spawn(self._attend(job, self._add(job, persona)))

    async def _attend(self, job: Import, work: Coroutine[Any, Any, None]) -> None:
        try:
            await work
        except Setback as setback:
            job.problem = setback.reason.text
        finally:
            if job.state not in ("preview", "done"):
                job.state, job.waiting = "failed", []
                job.problem = job.problem or "something went wrong on my side"
            self.runs += 1
            job.at_rest.set()

    async def _read(self, job: Import, persona: str, content: bytes, preview: bool) -> None:
        lines = await _read_apart(content, self.board.clock.now().isoformat())
        watched = {subject(w.wish, w.urls) async for w in all_watches(self.board, persona)}
        for count, line in enumerate(lines, 1):
            job.take(line, watched)
            if count % BATCH == 0:
                await asyncio.sleep(0)
        job.state = "preview" if preview and job.new else "adding"
        if job.state == "adding":
            await self._add(job, persona)

    async def _add(self, job: Import, persona: str) -> None:
        job.waiting.reverse()
        while job.waiting:
            batch, size = list[Entry](), 0
            while job.waiting and len(batch) < BATCH and size < BATCH_BYTES:
                size += len(job.waiting[-1])
                batch.append(Entry.model_validate_json(job.waiting.pop()))
            plans = tuple(entry.plan for entry in batch if entry.plan)
            asked = AddWatches(persona=persona, plans=plans, keep_existing=True)
            added = await request(self.board, Role.MONITOR, asked, WatchesAdded)
            job.added += sum(added.created)
            fates = zip(batch, added.created, strict=True)
            job.skipped += [(entry.row, entry.text, WATCHED) for entry, new in fates if not new]
        job.state = "done"


async def _read_apart(content: bytes, now: str) -> list[bytes]:
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "agents.privacy.transfer.reading", now),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,  # a traceback could quote the file
        cwd=Path(__file__).parents[3],
    )
    try:
        lines = (await process.communicate(content))[0].splitlines()
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
    if process.returncode == REFUSED:
        raise Refused("invalid", Entry.model_validate_json(lines[-1]).text)
    if process.returncode:
        raise Refused("invalid", "the file cannot be read")
    return lines
