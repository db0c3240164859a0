"""Scores a list feature by feature, which is quick for long lists and shows each one's share."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import repeat
from math import fsum, nan
from typing import Any

import numpy as np

from agents.learning.learner import Features
from agents.learning.taste.beliefs import BEND, SCALED, SLOPE, YES, Array, Key, belief
from agents.learning.taste.design import bend, unit
from agents.learning.taste.explaining import ground
from ontology.taste import Ground


class Scorer:
    def __init__(self, weights: Mapping[Key, float], spreads: Mapping[str, float]) -> None:
        self._weights = weights
        self._spreads = spreads
        self._values: dict[str, dict[str, float]] = defaultdict(dict)
        for (name, part), weight in weights.items():
            if part[0] == "=":
                self._values[name][part[1:]] = weight

    def state(self) -> dict[str, Any]:
        weights = [[*key, weight] for key, weight in self._weights.items()]
        return {"weights": weights, "spreads": dict(self._spreads)}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Scorer":
        return cls({(name, part): w for name, part, w in state["weights"]}, state["spreads"])

    def explain(self, hits: Sequence[Features], index: int, top: int) -> list[Ground]:
        """The effects add up to the hit's score less the average of the `top` first."""
        return [
            ground(name, float(s[index] - s[:top].mean()), hits[index], hits[:top], self._weights)
            for name, s in self.shares(hits).items()
        ]

    def shares(self, hits: Sequence[Features]) -> dict[str, Array]:
        """What each feature adds to the score of each hit."""
        names: list[str] = sorted(set().union(*hits))
        return {name: self._share(name, [hit.get(name) for hit in hits]) for name in names}

    def _share(self, name: str, column: list[Any]) -> Array:
        """One shop may give a number where another gives a word, so a column can hold both."""
        kinds = set(map(type, column)) - {type(None)}
        table = self._values.get(name, {})
        share = np.zeros(len(column))
        if str in kinds:
            weigh = (dict.fromkeys(YES, belief((name, "=yes"))[0]) | table).get
            values = column if list not in kinds else [v if type(v) is str else "" for v in column]
            share += list(map(weigh, values, repeat(0.0)))
        if list in kinds and table:
            known, weight = frozenset(table).intersection, table.__getitem__
            share += [fsum(map(weight, known(v))) if type(v) is list else 0.0 for v in column]
        if kinds - {str, list}:
            numbers = [nan if v is None or type(v) in (str, list) else v for v in column]
            share += self._number(name, np.array(numbers, dtype=float))
        return share

    def _number(self, name: str, values: Array) -> Array:
        known = values == values
        if name not in SCALED:
            values = values - values[known].mean()
            variance = (values[known] ** 2).mean()
            values /= unit(self._spreads.get(name, variance**0.5), variance)
        values[~known] = 0
        slope = self._weights.get((name, SLOPE), belief((name, SLOPE))[0])
        return slope * values + self._weights.get((name, BEND), 0.0) * bend(values)
