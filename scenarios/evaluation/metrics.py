"""How well scores foresaw an outcome. A tie counts as it would on average in a random order."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from statistics import correlation


def top_1(scores: Sequence[float], chosen: int) -> float:
    return 1 / scores.count(scores[chosen]) if scores[chosen] == max(scores) else 0.0


def reciprocal_rank(scores: Sequence[float], chosen: int) -> float:
    above = sum(score > scores[chosen] for score in scores)
    tied = scores.count(scores[chosen])
    return sum(1 / (above + place) for place in range(1, tied + 1)) / tied


def spearman(one: Sequence[float], other: Sequence[float]) -> float:
    if min(one) == max(one) or min(other) == max(other):
        return 0.0
    return correlation(_ranks(one), _ranks(other))


def _ranks(values: Sequence[float]) -> list[float]:
    ordered = sorted(values)
    return [(bisect_left(ordered, value) + bisect_right(ordered, value)) / 2 for value in values]
