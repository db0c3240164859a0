"""What every ranking learner takes and gives."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, Protocol

# A number is a continuous feature, a string is a discrete one, a list holds the words of a text,
# and an absent key is unknown.
Features = Mapping[str, float | str | list[str]]
Reaction = Literal["buy", "browse", "ignore", "remove"]


class Learner(Protocol):
    """One persona's taste. A list is always given whole, in the order in which it was shown."""

    def scores(self, hits: Sequence[Features]) -> list[float]:
        """One score per hit, the highest for the best. Changes nothing."""

    def learn(self, hits: Sequence[Features], reactions: Mapping[int, Reaction]) -> None:
        """Takes new reactions, each keyed by its hit's index in the list."""

    def state(self) -> dict[str, Any]:
        """JSON from which the constructor rebuilds this learner."""


def skipped(clicked: int, judged: Collection[int]) -> dict[int, Reaction]:
    """The hits that a click passes over: those above it that have had no reaction yet."""
    return {index: "ignore" for index in range(clicked) if index not in judged}
