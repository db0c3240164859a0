"""Which keys have followed each context, within a bound on memory."""

from collections import OrderedDict

MAX_CONTEXTS = 120_000
MAX_FOLLOWERS = 48
HALVE_AT = 400  # so that old habits fade
LATEST = 5


class Tally:
    __slots__ = ("counts", "latest", "total")

    def __init__(self) -> None:
        self.counts: dict[str, float] = {}
        self.latest: tuple[str, ...] = ()  # newest first
        self.total = 0.0

    def add(self, key: str, times: float = 1.0, halve_at: float = HALVE_AT) -> None:
        counts = self.counts
        if key in counts:
            counts[key] += times
        else:
            if len(counts) >= MAX_FOLLOWERS:
                del counts[min(counts, key=counts.__getitem__)]
            counts[key] = times
        self.latest = (key, *self.latest[: LATEST - 1])
        self.total += times
        if self.total > halve_at:
            self.counts = {one: count / 2 for one, count in counts.items()}
            self.total /= 2

    def doubt(self, key: str) -> None:
        """Something else was wanted, but it is not known what."""
        if key in self.counts:
            self.counts[key] /= 2
            self.latest = ("", *self.latest[: LATEST - 1])

    def commonest(self, how_many: int) -> list[str]:
        counts = self.counts
        if len(counts) <= how_many:
            return list(counts)
        return sorted(counts, key=counts.__getitem__, reverse=True)[:how_many]


class Tallies(OrderedDict[int, Tally]):
    """By the hash of the context. The one that has gone unused longest makes room."""

    def touch(self, context: int) -> Tally:
        if (tally := self.get(context)) is not None:
            self.move_to_end(context)
            return tally
        if len(self) >= MAX_CONTEXTS:
            self.popitem(last=False)
        tally = self[context] = Tally()
        return tally
