"""Weights and scores in plain words."""

from collections.abc import Mapping, Sequence
from heapq import nlargest
from statistics import fmean

from agents.learning.learner import Features
from agents.learning.taste.beliefs import BEND, PRICE, SCALED, SLOPE, TITLE, Key
from ontology.taste import Ground, Leaning

# For less of a number, and for more.
ENDS = {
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


def leaning(key: Key, weight: float) -> Leaning:
    name, part = key
    value = part[1:] if part[0] == "=" else None
    if value is not None:
        text = f"{'likes' if weight > 0 else 'dislikes'} {value_text(name, value)}"
    elif part == SLOPE:
        text = f"leans to {end_text(name, weight > 0)}"
    elif part == BEND:
        text = f"leans to {'the extremes' if weight > 0 else 'the middle'} of the {name} range"
    else:
        text = f"{'keeps to' if weight > 0 else 'varies'} the {name}"
    return Leaning(feature=name, value=value, weight=weight, text=text)


def ground(
    name: str, effect: float, hits: Sequence[Features], index: int, weights: Mapping[Key, float]
) -> Ground:
    """Says what this hit has of a feature."""
    column = [hit.get(name, 0.0 if name in SCALED else None) for hit in hits]
    value = column[index]
    if value is None:
        text = f"no stated {name}"
    elif isinstance(value, str):
        text = value_text(name, value)
    elif isinstance(value, list):
        pull = {word: effect * weights.get((name, "=" + word), 0.0) for word in value}
        words = [word for word in nlargest(3, pull, pull.__getitem__) if pull[word] > 0]
        text = value_text(name, ", ".join(words)) if words else f"the words of its {name}"
    else:
        text = end_text(name, value > fmean(one for one in column if isinstance(one, int | float)))
    return Ground(feature=name, effect=effect, text=text)


def end_text(name: str, high: bool) -> str:
    return ENDS.get(name, (f"low {name}", f"high {name}"))[high]


def value_text(name: str, value: str) -> str:
    return f'"{value}" in the title' if name == TITLE else f"{name} {value}"
