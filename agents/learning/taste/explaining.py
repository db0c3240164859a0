"""Weights and scores in plain words."""

from collections.abc import Mapping, Sequence
from heapq import nlargest
from statistics import fmean

from agents.learning.learner import Features
from agents.learning.taste.beliefs import BEND, PRICE, SCALED, SLOPE, TITLE, Key, belief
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
    elif part == SLOPE and (usual := belief(key)[0]) * weight < 0 < usual * (usual + weight):
        text = f"cares less than usual for {end_text(name, usual > 0)}"
    elif part == SLOPE:
        text = f"leans to {end_text(name, weight > 0)}"
    elif part == BEND:
        scale = "price" if name == PRICE else name
        text = f"leans to {'the extremes' if weight > 0 else 'the middle'} of the {scale} range"
    else:
        text = f"{'keeps to' if weight > 0 else 'varies'} the {name}"
    return Leaning(feature=name, value=value, weight=weight, text=text)


def ground(
    name: str,
    effect: float,
    hit: Features,
    others: Sequence[Features],
    weights: Mapping[Key, float],
) -> Ground:
    """Says what this hit has of a feature, beside the others."""
    absent = 0.0 if name in SCALED else None
    value = hit.get(name, absent)
    if value is None:
        text = f"no stated {name}"
    elif isinstance(value, str):
        text = value_text(name, value)
        if (weight := weights.get((name, "=" + value), 0.0)) * effect > 0:
            text += f", which you {'like' if weight > 0 else 'tend to pass over'}"
        elif effect < 0:
            text = f"not the {name} you like best"
    elif isinstance(value, list):
        pull = {w: effect * weights.get((name, "=" + w), 0.0) for w in value if len(w) > 2}
        words = [word for word in nlargest(3, pull, pull.__getitem__) if pull[word] > 0]
        lacking = f"a {name} without the words you {'dislike' if effect > 0 else 'like'}"
        text = value_text(name, '", "'.join(words)) if words else lacking
    else:
        column = (other.get(name, absent) for other in others)
        numbers = [one for one in column if isinstance(one, int | float)]
        text = end_text(name, value > fmean(numbers or [0]))
    return Ground(feature=name, effect=effect, text=text)


def end_text(name: str, high: bool) -> str:
    return ENDS.get(name, (f"low {name}", f"high {name}"))[high]


def value_text(name: str, value: str) -> str:
    return f'"{value}" in the title' if name == TITLE else f"the {name} {value}"
