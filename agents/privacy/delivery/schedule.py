"""When a user wants alerts: quiet hours, digests and a daily cap. Each only ever defers."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, NamedTuple
from zoneinfo import ZoneInfo

from pydantic import Field

from ontology.content import Value

FIRST_RETRY = timedelta(seconds=5)
LONGEST_RETRY = timedelta(minutes=15)
Cap = Annotated[int, Field(ge=1, le=10_000)]


class Hold(NamedTuple):
    why: str
    until: datetime | None = None


class Schedule(Value):
    # None is the machine's own zone.
    zone: ZoneInfo | None = None
    quiet: tuple[time, time] | None = None
    digest: tuple[time, ...] = ()
    # Messages a day on each channel. It is not alerts, so a backlog can always be worked off.
    cap: Cap | None = None

    def day(self, now: datetime) -> date:
        return now.astimezone(self.zone).date()

    def released(self, now: datetime) -> datetime | None:
        """With a digest, the time after which an alert is too late for the latest one."""
        return max((at for at in self._around(now, self.digest) if at <= now), default=None)

    def hold(self, now: datetime, oldest: datetime, sent_today: int) -> Hold | None:
        """What keeps a channel from pushing now, if its oldest alert came at `oldest`."""
        if self.quiet and self._is_quiet(now, *self.quiet):
            return Hold("quiet hours", self._next(now, [self.quiet[1]]))
        if self.cap and sent_today >= self.cap:
            return Hold("the daily cap", self._next(now, [time()]))
        if (released := self.released(now)) and oldest > released:
            return Hold("the digest", self._next(now, self.digest))
        return None

    def _is_quiet(self, now: datetime, start: time, end: time) -> bool:
        # By instants, since a clock time can be skipped or repeated when the clocks change.
        return self._next(now, [end]) < self._next(now, [start])

    def _next(self, now: datetime, times: Iterable[time]) -> datetime:
        return min(at for at in self._around(now, times) if at > now)

    def _around(self, now: datetime, times: Iterable[time]) -> list[datetime]:
        days = [self.day(now) + timedelta(days) for days in range(-2, 3)]
        return [
            datetime.combine(day, at, self.zone).astimezone(UTC) for at in times for day in days
        ]


def retry_pause(outage: timedelta) -> timedelta:
    """A channel that comes back is noticed within half the time for which it was away."""
    return min(max(outage / 2, FIRST_RETRY), LONGEST_RETRY)
