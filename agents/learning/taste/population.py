"""Learning together. Everything here is a function of the contributors alone.

No running sum is kept, and a persona's lessons do not depend on the prior that it used. So fitting
again without a contributor gives exactly what there would have been without them.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from math import hypot
from statistics import fmean
from typing import TypeVar

import numpy as np

from agents.learning.taste.beliefs import SLOPE, Array, Key, Prior
from agents.learning.taste.design import Design, with_derived
from agents.learning.taste.learner import Taste
from agents.learning.taste.lessons import Lesson

FLOOR = 5  # nothing is drawn from fewer contributors
MAX_SHARED_KEYS = 60
NEIGHBOURS = 20
_DOUBT = 10  # the built-in belief counts for so many contributors
_PASSES = 3
_STEPS = 4

Weights = Mapping[Key, float]  # as `Taste.learned` gives them
Item = TypeVar("Item", bound=Hashable)


def fit_prior(contributors: Iterable[Taste]) -> Prior | None:
    """The mean and covariance of the population's weights, by EM with Laplace's approximation."""
    histories = [taste.lessons for taste in contributors if taste.lessons]
    keys = with_derived(_common(histories))
    if not keys:
        return None
    spreads = _spreads(histories, keys)
    designs = [Design(lessons, keys, spreads) for lessons in histories]
    built_in, precision = Prior().over(keys)
    mean, doubt = built_in, _DOUBT * np.linalg.inv(precision)
    weights = np.array([design.most_probable(mean, precision, mean) for design in designs])
    for _ in range(_PASSES):
        curvatures, pulls = _quadratics(designs, weights)
        for _ in range(_STEPS):
            covariances = np.linalg.inv(curvatures + precision)
            weights = (covariances @ (pulls + precision @ mean)[:, :, None])[:, :, 0]
            mean = (weights.sum(0) + built_in) / (len(weights) + 1)
            scatter = (weights - mean).T @ (weights - mean) + covariances.sum(0)
            precision = np.linalg.inv((scatter + doubt) / (len(weights) + _DOUBT))
    return Prior(tuple(keys), mean, precision, spreads)


def similar(own: Weights, others: Mapping[str, Weights]) -> list[str]:
    """The personae whose leanings agree most with this one's; none if they are too few."""
    agreement = {name: _cosine(own, other) for name, other in others.items()}
    alike = sorted((n for n in agreement if agreement[n] > 0), key=lambda n: (-agreement[n], n))
    return alike[:NEIGHBOURS] if len(alike) >= FLOOR else []


def suggestions(
    own: Weights, others: Mapping[str, Weights], liked: Mapping[str, Collection[Item]]
) -> list[Item]:
    """What at least five similar personae liked, the most liked first."""
    votes = Counter(
        item for name in similar(own, others) for item in dict.fromkeys(liked.get(name, ()))
    )
    return [item for item, count in votes.most_common() if count >= FLOOR]


def _common(histories: Sequence[Sequence[Lesson]]) -> list[Key]:
    """Having seen a value is not enough, or one person's click on it would show."""
    support = Counter(
        key for lessons in histories for key in set().union(*(one.acted_on for one in lessons))
    )
    common = [key for key, count in support.items() if count >= FLOOR]
    return sorted(common, key=lambda key: (-support[key], key))[:MAX_SHARED_KEYS]


def _spreads(histories: Sequence[Sequence[Lesson]], keys: Sequence[Key]) -> dict[str, float]:
    numbers = [key for key in keys if key[1] == SLOPE]
    seen = defaultdict(list)
    for lessons in histories if numbers else ():
        for name, spread in Design(lessons, numbers, {}).spreads.items():
            seen[name].append(spread)
    return {name: fmean(spreads) for name, spreads in seen.items() if len(spreads) >= FLOOR}


def _quadratics(designs: Sequence[Design], weights: Array) -> tuple[Array, Array]:
    """Each contributor's log likelihood near their weights, as a Gaussian's natural parameters."""
    gradients, curvatures = map(
        np.array, zip(*map(Design.derivatives, designs, weights), strict=True)
    )
    return curvatures, gradients + (curvatures @ weights[:, :, None])[:, :, 0]


def _cosine(one: Weights, other: Weights) -> float:
    shared = sum(weight * other.get(key, 0.0) for key, weight in one.items())
    return shared and shared / (hypot(*one.values()) * hypot(*other.values()))
