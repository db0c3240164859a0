"""The pooled counts of people who have opted in."""

from collections import OrderedDict
from collections.abc import Iterable

from agents.navigation.network import Network
from agents.navigation.tallies import MAX_CONTEXTS, Tallies

MIN_CONTRIBUTORS = 5
_HALVE_AT = 20_000


class Crowd:
    """A key counts in a context only once five people have each pressed it there."""

    def __init__(self, network: Network | None = None) -> None:
        self.tallies = Tallies()
        self.network = network or Network()
        self._waiting: OrderedDict[tuple[int, str], tuple[str, ...]] = OrderedDict()

    def add(self, contributor: str, followers: Iterable[tuple[int, str]]) -> None:
        for follower in followers:
            context, key = follower
            if (tally := self.tallies.get(context)) and key in tally.counts:
                self.tallies.touch(context).add(key, halve_at=_HALVE_AT)
                continue
            people = self._waiting.pop(follower, ())
            if contributor not in people:
                people += (contributor,)
            if len(people) >= MIN_CONTRIBUTORS:
                self.tallies.touch(context).add(key, len(people), _HALVE_AT)
            else:
                self._waiting[follower] = people
        while len(self._waiting) > 2 * MAX_CONTEXTS:
            self._waiting.popitem(last=False)
