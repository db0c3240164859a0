"""What a process and all its descendants use. Linux only."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def cpu_seconds(pid: int) -> float:
    """With that of descendants that have ended."""
    ticks = sum(int(field) for stat in _family(pid) for field in stat[11:15])
    return ticks / os.sysconf("SC_CLK_TCK")


def megabytes(pid: int) -> float:
    """Resident memory."""
    return sum(int(stat[21]) for stat in _family(pid)) * os.sysconf("SC_PAGE_SIZE") / 2**20


def _family(pid: int) -> Iterator[list[str]]:
    with suppress(FileNotFoundError, ProcessLookupError):  # it ended meanwhile
        yield Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            with suppress(FileNotFoundError, ProcessLookupError):
                for child in children.read_text().split():
                    yield from _family(int(child))
