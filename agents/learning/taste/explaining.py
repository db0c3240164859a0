"""Weights and scores in plain words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from statistics import fmean

from agents.learning.learner import Features
from agents.learning.taste.beliefs import BEND, LIKE, PRICE, SCALED, SLOPE, TITLE, Key

LIKENESS = "likeness"
# For less of a number, and for more.
_ENDS = {
    PRICE: ("a low price", "a high price"),
    "match": ("a loose match to the search", "a close match to the search"),
    "accessory": ("the thing itself, not an accessory", "an accessory"),
    "sold out": ("not sold out", "sold out"),
    "no price": ("a stated price", "no stated price"),
    "shipping": ("little or no shipping cost", "dear shipping"),
    "discount": ("little or no discount", "a discount"),
    "auction": ("a fixed price", "an auction"),
    "bids": ("few bids", "many bids"),
    "time left": ("little time left", "much time left"),
}


@dataclass(frozen=True)
class Reason:
    """How far a feature lifts a hit above the average of its list, or sinks it below."""

    feature: str
    effect: float
    text: str


@dataclass(frozen=True)
class Leaning:
    """Something learned. `feature` and `value` are what `adjust` and `forget` take."""

    feature: str
    value: str | None
    weight: float  # its distance from the built-in belief; for a number, positive means more
    text: str


def leaning(key: Key, weight: float) -> Leaning:
    name, part = key
    if part == SLOPE:
        return Leaning(name, None, weight, f"leans to {_end(name, weight > 0)}")
    if part == BEND:
        where = "the extremes" if weight > 0 else "the middle"
        return Leaning(name, None, weight, f"leans to {where} of the {name} range")
    if part == LIKE:
        return Leaning(name, None, weight, f"{'keeps to' if weight > 0 else 'varies'} the {name}")
    verb = "likes" if weight > 0 else "dislikes"
    return Leaning(name, part[1:], weight, f"{verb} {_value(name, part[1:])}")


def reason(
    name: str, effect: float, hits: Sequence[Features], index: int, weights: Mapping[Key, float]
) -> Reason:
    """Says what this hit has of a feature."""
    column = [hit.get(name, 0.0 if name in SCALED else None) for hit in hits]
    value = column[index]
    if value is None:
        text = f"no stated {name}"
    elif isinstance(value, str):
        text = _value(name, value)
    elif isinstance(value, list):
        pull = {word: effect * weights.get((name, "=" + word), 0.0) for word in value}
        words = [word for word in nlargest(3, pull, pull.__getitem__) if pull[word] > 0]
        text = _value(name, ", ".join(words)) if words else f"the words of its {name}"
    else:
        text = _end(name, value > fmean(one for one in column if isinstance(one, int | float)))
    return Reason(name, effect, text)


def _end(name: str, high: bool) -> str:
    return _ENDS.get(name, (f"low {name}", f"high {name}"))[high]


def _value(name: str, value: str) -> str:
    return f'"{value}" in the title' if name == TITLE else f"{name} {value}"
