"""When a source is next checked, and which goes first when a shop's allowance is short."""

import zlib
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from agents.monitor.rules import ENDING

# Checks are spread over this many moments of each period. Those of one moment share messages.
SLOTS = 240
FIRST_RETRY = timedelta(minutes=5)
SOON = timedelta(minutes=1)
RAREST_CHANGE = 1 / 100  # per period
_EPOCH = datetime(2000, 1, 1, tzinfo=UTC)


def next_check(
    target: str, every: timedelta, now: datetime, endings: Iterable[datetime] = ()
) -> datetime:
    """The target's own moment in each period, so watches of one target fall due together."""
    phase = _EPOCH + every * (zlib.crc32(target.encode()) % SLOTS) / SLOTS
    slot = now + every - (now - phase) % every
    # A check gives one alert per offer, so an auction in its last hour may need one more.
    last_looks = (max(end - ENDING * 3 / 4, now + SOON) for end in endings if end > now + SOON)
    return min([slot, *last_looks])


def next_try(slot: datetime, failures: int, retry_at: datetime | None, now: datetime) -> datetime:
    """A failed check is soon tried again, but not while the shop rests."""
    soon: datetime = now + FIRST_RETRY * 2 ** min(max(failures - 1, 0), 12)
    return max(min(slot, soon), retry_at or now)


class Claim(NamedTuple):
    """A source's claim on its shop's allowance. Times are in seconds."""

    checked_at: float
    changes_per_second: float

    def expected_yield(self, now: float) -> float:
        """The delay that its unseen changes are expected to have suffered so far.

        It grows without bound while the source waits, so none starves.
        """
        return self.changes_per_second * (now - self.checked_at) ** 2 / 2


def claim(
    changes: int, watched: timedelta, every: timedelta, checked_at: datetime | None, culprit: bool
) -> Claim:
    rate = max((changes + 0.5) / (watched / every + 1), RAREST_CHANGE) / every.total_seconds()
    return Claim((checked_at or _EPOCH).timestamp(), rate / 4 if culprit else rate)
