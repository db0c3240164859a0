"""What waits for one shop, and who is waiting for it."""

import asyncio
import heapq
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from agents.monitor.checks import Due, Errand
from ontology.content import Reason

# After this many requests in a row get no answer, the rest of the queue is not kept waiting.
SILENCES = 3
_SILENT = ("timeout", "unreachable")


@dataclass(eq=False)
class Tally:
    """The progress of a check that somebody asked for."""

    pending: int = 0
    checked: int = 0
    failed: int = 0
    finished: asyncio.Event = field(default_factory=asyncio.Event)

    def count(self, *, failed: bool) -> None:
        self.pending -= 1
        self.failed += failed
        self.checked += not failed
        if not self.pending:
            self.finished.set()


@dataclass(slots=True)
class _Entry:
    due: Due
    tallies: tuple[Tally, ...] = ()


class Queue:
    def __init__(self) -> None:
        self.probe = False
        self.silence: Reason | None = None
        self._silences = 0
        self._waiting: dict[Errand, _Entry] = {}
        self._taken: dict[Errand, _Entry] = {}

    def __len__(self) -> int:
        return len(self._waiting) + len(self._taken)

    def put(self, due: Due, tally: Tally | None) -> None:
        """A fetch that is under way will do for the schedule, but not for a check asked since."""
        if tally is None and due.errand in self._taken:
            return
        entry = self._waiting.setdefault(due.errand, _Entry(due))
        if tally and tally not in entry.tallies:
            entry.tallies += (tally,)
            tally.pending += 1
            self.probe = True

    def take(self, count: int, now: datetime) -> list[Errand]:
        """What was asked for goes first, and of that, last what may put the shop to rest."""
        seconds = now.timestamp()

        def merit(entry: _Entry) -> tuple[int, float]:
            asked = 2 - entry.due.culprit if entry.tallies else 0
            return asked, entry.due.claim.expected_yield(seconds)

        best = [entry.due.errand for entry in heapq.nlargest(count, self._waiting.values(), merit)]
        self._taken = {errand: self._waiting.pop(errand) for errand in best}
        return best

    def done(self, errands: Iterable[Errand], fault: Reason | None) -> None:
        for errand in errands:
            for tally in self._taken.pop(errand).tallies:
                tally.count(failed=fault is not None)
            self._silences = self._silences + 1 if fault and fault.code in _SILENT else 0
            self.silence = fault if self._silences >= SILENCES else None

    def put_back(self) -> None:
        for errand, entry in self._taken.items():
            if again := self._waiting.get(errand):
                entry.tallies += again.tallies
            self._waiting[errand] = entry
        self._taken = {}
