"""What is believed of a shopper before any feedback. Weights are in log odds."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
# A feature's name, and one of the three parts below or "=" and a value.
Key = tuple[str, str]
SLOPE = "slope"
BEND = "bend"  # negative if the middle of the range is liked best
LIKE = "like"  # the pull of values that were chosen lately

TITLE = "title"
PRICE = "relative price"
# Mean and deviation for the numbers that features.py puts on a scale of its own. Absent is zero.
SCALED = {
    PRICE: (-0.3, 1.0),
    "match": (5.0, 1.0),
    "accessory": (-3.0, 1.0),
    "sold out": (-4.0, 0.7),
    "no price": (-2.5, 0.7),
    "shipping": (-0.2, 0.6),
    "discount": (0.3, 0.8),
    "auction": (0.0, 1.0),
    "bids": (0.0, 0.3),
    "time left": (0.0, 0.3),
}
YES = ("yes", "true")
SWITCHES = {"=yes", "=true", "=no", "=false"}
_COST = re.compile(r"price|cost|(?<![a-z])(fee|fare|preis|prix|precio)s?(?![a-z])", re.IGNORECASE)
_PARTS = {SLOPE: (0.0, 0.7), BEND: (0.0, 0.6), LIKE: (0.1, 0.4)}
_COSTLY = (-1.1, 0.7)
_VALUE = (0.0, 1.2)
_PRESENT = (0.6, 0.7)
_WORD = (0.0, 0.45)


@lru_cache(maxsize=4096)
def belief(key: Key) -> tuple[float, float]:
    """A weight's mean and deviation. Paying less is better, and so is having a feature."""
    name, part = key
    if part == SLOPE and name in SCALED:
        return SCALED[name]
    if part == SLOPE and _COST.search(name):
        return _COSTLY
    if part in _PARTS:
        return _PARTS[part]
    if name == TITLE:
        return _WORD
    if part in SWITCHES:
        return _PRESENT if part[1:] in YES else (0.0, _PRESENT[1])
    return _VALUE


@dataclass(frozen=True, eq=False)
class Prior:
    """A population's belief about some weights, which takes the place of the built-in one."""

    keys: tuple[Key, ...] = ()
    mean: Array = field(default_factory=lambda: np.zeros(0))
    precision: Array = field(default_factory=lambda: np.zeros((0, 0)))
    spreads: Mapping[str, float] = field(default_factory=dict)  # the unit of each number

    def over(self, keys: list[Key]) -> tuple[Array, Array]:
        """The mean and precision of these weights, which begin with the prior's own."""
        mean, deviation = np.array([belief(key) for key in keys]).reshape(-1, 2).T
        precision = np.diag(deviation**-2)
        known = len(self.keys)
        mean[:known], precision[:known, :known] = self.mean, self.precision
        return mean, precision

    def state(self) -> dict[str, Any]:
        return {
            "keys": [list(key) for key in self.keys],
            "mean": self.mean.tolist(),
            "precision": self.precision.tolist(),
            "spreads": dict(self.spreads),
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Prior":
        keys = tuple((name, part) for name, part in state["keys"])
        precision = np.array(state["precision"]).reshape(len(keys), len(keys))
        return cls(keys, np.array(state["mean"]), precision, state["spreads"])
