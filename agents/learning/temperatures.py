"""The learner of IntelliShopper (Menczer, Street, Vishwakarma, Monge and Jakobsson, 2002).

Each range of each feature has a temperature, and a hit scores the sum of those it falls in.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import fsum, sqrt
from typing import Any

from agents.learning.learner import Features, Reaction
from ontology.taste import Ground, Leaning

BINS = ("very low", "low", "average", "high", "very high")
CUTS = (-2.0, -0.5, 0.5, 2.0)  # in standard deviations from the mean of the list
WARMTH: dict[Reaction, float] = {"buy": 0.5, "browse": 0.25, "ignore": -0.25, "remove": -0.5}
_ROUNDING = 1e-9  # a value on a cut goes up, even if floats leave it a hair below


class Temperatures:
    def __init__(self, state: Mapping[str, Any] | None = None) -> None:
        self.temperatures: dict[str, dict[str, float]] = {
            feature: dict(ranges) for feature, ranges in (state or {}).items()
        }

    def scores(self, hits: Sequence[Features]) -> list[float]:
        return [
            sum(self.temperatures.get(feature, {}).get(name, 0.0) for feature, name in hit.items())
            for hit in binned(hits)
        ]

    def learn(self, hits: Sequence[Features], reactions: Mapping[int, Reaction]) -> None:
        """T(t+1) = a1 T(t) + a2 dT, with the paper's a1 = a2 = 1."""
        bins = binned(hits)
        for index, reaction in reactions.items():
            for feature, name in bins[index].items():
                ranges = self.temperatures.setdefault(feature, {})
                ranges[name] = ranges.get(name, 0.0) + WARMTH[reaction]

    def state(self) -> dict[str, Any]:
        return {feature: dict(ranges) for feature, ranges in self.temperatures.items()}

    basis = state

    def summary(self, most: int = 10) -> list[Leaning]:
        leanings = [
            Leaning(feature=feature, value=name, weight=heat, text=f"{verb} {name} {feature}")
            for feature, ranges in self.temperatures.items()
            for name, heat in ranges.items()
            if heat and (verb := "likes" if heat > 0 else "dislikes")
        ]
        return sorted(leanings, key=lambda leaning: -abs(leaning.weight))[:most]

    def explain(self, hits: Sequence[Features], index: int, top: int) -> list[Ground]:
        bins, grounds = binned(hits), []
        for feature, ranges in self.temperatures.items():
            heats = [ranges.get(hit.get(feature, ""), 0.0) for hit in bins]
            effect = heats[index] - fsum(heats[:top]) / top
            text = f"{bins[index].get(feature, 'no')} {feature}"
            grounds.append(Ground(feature=feature, effect=effect, text=text))
        return grounds


def binned(hits: Sequence[Features]) -> list[dict[str, str]]:
    """Replaces each number by the name of its range within this list. Words have no range."""
    columns: dict[str, list[float]] = defaultdict(list)
    for hit in hits:
        for feature, value in hit.items():
            if not isinstance(value, str | list):
                columns[feature].append(value)
    spreads = {feature: _spread(values) for feature, values in columns.items()}
    return [
        {
            feature: value if isinstance(value, str) else _bin(value, *spreads[feature])
            for feature, value in hit.items()
            if not isinstance(value, list)
        }
        for hit in hits
    ]


def _spread(values: Sequence[float]) -> tuple[float, float]:
    if min(values) == max(values):
        return values[0], 0.0
    mean = fsum(values) / len(values)
    return mean, sqrt(fsum((value - mean) ** 2 for value in values) / len(values))


def _bin(value: float, mean: float, deviation: float) -> str:
    standard = (value - mean) / deviation if deviation else 0.0
    return BINS[bisect_right(CUTS, standard + _ROUNDING)]
