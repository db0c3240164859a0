"""What is believed of a shopper before any feedback. Weights are in log odds."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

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
    PRICE: (-0.6, 1.3),
    "match": (5.0, 1.0),
    "accessory": (-3.0, 1.0),
    "sold out": (-4.0, 0.7),
    "no price": (-2.5, 0.7),
    "shipping": (0.0, 0.6),
    "discount": (0.0, 0.8),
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
_SHOP = (0.0, 0.7)  # a hit is mostly opened for what it is, not for where it is sold
_PRESENT = (0.6, 0.7)
_WORD = (0.0, 0.65)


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
    if name == "shop":
        return _SHOP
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
