"""Reactions as choices: some hits were picked as the best, or the worst, among their rivals."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agents.learning.learner import Features, Reaction
from agents.learning.taste.beliefs import SLOPE, TITLE, Array, Key

RIVALS = 20
MAX_MARKED = 40
MAX_FEATURES = 64
MAX_WORDS = 16
MAX_TEXT = 100
# How many choices a reaction counts for. A negative one picks the worst.
STRENGTH: dict[Reaction, float] = {"buy": 1.0, "browse": 0.6, "remove": -0.8, "ignore": -0.2}


@dataclass(frozen=True)
class Lesson:
    reaction: Reaction
    marked: list[Features]
    rivals: list[Features]

    @cached_property
    def size(self) -> int:
        return len(self.marked) + len(self.rivals)

    @cached_property
    def cells(self) -> tuple[list[Key], NDArray[np.intp], Array]:
        """The key, row and value of everything that is known of the hits, marked ones first."""
        keys: list[Key] = []
        rows, values = [], []
        for row, hit in enumerate(self.marked + self.rivals):
            for key, value in cells_of(hit):
                keys.append(key)
                rows.append(row)
                values.append(value)
        return keys, np.array(rows, dtype=np.intp), np.array(values, dtype=float)

    @cached_property
    def acted_on(self) -> set[Key]:
        return {key for hit in self.marked for key, _ in cells_of(hit)}

    @cached_property
    def claims(self) -> dict[Key, float]:
        """How much each key deserves a weight. A word that only rivals have does not."""
        claims = {}
        for key in dict.fromkeys(self.cells[0]):
            if key[1] == SLOPE:
                claims[key] = 10.0
            elif key in self.acted_on:
                claims[key] = 1.0 if key[0] == TITLE else 2.0
            elif key[0] != TITLE:
                claims[key] = 0.1
        return claims

    def state(self) -> dict[str, Any]:
        return {"reaction": self.reaction, "marked": self.marked, "rivals": self.rivals}

    def without(self, name: str, value: str | None) -> "Lesson":
        def strip(hit: Features) -> Features:
            kept = dict(hit)
            if value is None or kept.get(name) == value:
                kept.pop(name, None)
            elif isinstance(words := kept.get(name), list):
                kept[name] = [word for word in words if word != value]
            return kept

        return Lesson(self.reaction, [*map(strip, self.marked)], [*map(strip, self.rivals)])


def cells_of(hit: Features) -> Iterator[tuple[Key, float]]:
    for name, value in hit.items():
        if isinstance(value, str):
            yield (name, "=" + value), 1.0
        elif isinstance(value, list):
            for word in value:
                yield (name, "=" + word), 1.0
        else:
            yield (name, SLOPE), value


def lessons_from(hits: Sequence[Features], reactions: Mapping[int, Reaction]) -> list[Lesson]:
    """The rivals are the hits that the shopper saw: the top of the list, and all passed over."""
    # Who removes a whole page would rather have what follows it.
    top = RIVALS + sum(reaction == "remove" for reaction in reactions.values())
    seen = range(min(len(hits), max(top, max(reactions, default=0) + 1)))
    lessons = []
    taken: set[int] = set()
    for reaction in STRENGTH:
        marked = [index for index in sorted(reactions) if reactions[index] == reaction]
        # Beside a click, a hit that was passed over has already lost, as that click's rival.
        if not marked or (reaction == "ignore" and {"buy", "browse"} & {*reactions.values()}):
            continue
        taken.update(marked)
        if rivals := [index for index in seen if index not in taken]:
            lessons.append(
                Lesson(reaction, _sample(hits, marked, MAX_MARKED), _sample(hits, rivals, RIVALS))
            )
    return lessons


def kept_of(hit: Features) -> Features:
    """As much of a hit as is remembered, so that no shop can swell a profile."""
    kept: dict[str, float | str | list[str]] = {}
    for name, value in list(hit.items())[:MAX_FEATURES]:
        if isinstance(value, list):
            kept[name] = [word for word in value[:MAX_WORDS] if len(word) <= MAX_TEXT]
        elif not isinstance(value, str) or len(value) <= MAX_TEXT:
            kept[name] = value
    return kept


def _sample(hits: Sequence[Features], indexes: Sequence[int], most: int) -> list[Features]:
    count = min(most, len(indexes))
    return [kept_of(hits[indexes[step * len(indexes) // count]]) for step in range(count)]
