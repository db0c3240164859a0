"""Conditions in words that a person can answer: one value, a round range, or a run of names."""

import math
from bisect import bisect_left

from agents.catalogue.products.attributes import Attribute
from agents.catalogue.trees.tree import Condition

# Whole numbers this close are said as "2011 to 2013", not "2011 to under 2014".
_FEW = 10


def roundest(above: float, up_to: float) -> float:
    """The number with the fewest digits that is over `above` and at most `up_to`."""
    middle, top = above / 2 + up_to / 2, math.ceil(math.log10(max(abs(above), abs(up_to))))
    for exponent in range(min(top, 300), max(top - 15, -300), -1):
        for step in (10.0**exponent, 10.0**exponent / 2):
            nearest = round(middle / step)
            for multiple in (nearest, nearest + 1):
                if above < (number := round(multiple * step, 1 - exponent)) <= up_to:
                    return number
    return up_to


def one_value(attribute: Attribute, code: int) -> Condition:
    return Condition(attribute, code, code + 1, attribute.value(code))


def between(attribute: Attribute, low: float | None, high: float | None) -> Condition:
    numbers, figure, unit = attribute.numbers, attribute.figure, attribute.with_unit
    if low is None:
        label = "any" if high is None else f"under {unit(figure(high))}"
    elif high is None:
        label = f"{unit(figure(low))} and up"
    elif attribute.is_whole and 1 < math.ceil(high) - math.ceil(low) <= _FEW:
        label = unit(f"{figure(float(math.ceil(low)))} to {figure(math.ceil(high) - 1.0)}")
    else:
        label = unit(f"{figure(low)} to under {figure(high)}")
    first = 0 if low is None else bisect_left(numbers, low)
    end = len(numbers) if high is None else bisect_left(numbers, high)
    return Condition(attribute, first, end, label, (low, high))


def alphabetical(attribute: Attribute, first: int, last: int) -> Condition:
    """As on the spine of a dictionary."""
    label = f"{_opening(attribute, first, first - 1)} to {_opening(attribute, last, last + 1)}"
    return Condition(attribute, first, last + 1, label)


def _opening(attribute: Attribute, code: int, neighbour: int) -> str:
    """As many words of a value as tell it from its neighbour."""
    words = attribute.texts[code].split()
    other = attribute.texts[neighbour] if 0 <= neighbour < attribute.missing else ""
    pairs = enumerate(zip(words, other.casefold().split(), strict=False))
    shared = next((n for n, (a, b) in pairs if a.casefold() != b), len(other.split()))
    return " ".join(words[: shared + 1])
