"""One persona's taste."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from agents.learning.learner import Features, Reaction
from agents.learning.taste.beliefs import LIKE, SLOPE, Key, Prior, belief
from agents.learning.taste.design import FADING, Design, with_derived
from agents.learning.taste.explaining import leaning
from agents.learning.taste.lessons import Lesson, lessons_from
from agents.learning.taste.scoring import Scorer
from ontology.taste import Leaning

MAX_ROWS = 300  # hits in the lessons that are kept whole
MAX_KEYS = 80  # weights that are fitted at one time, beside the prior's
MAX_REMEMBERED = 400  # weights that older lessons leave behind, and corrections
MEMORY_FADING = 0.995
NUDGE = 1.0
_NOTICEABLE = 0.15


@dataclass(frozen=True)
class _Fit:
    weights: dict[Key, float]
    likeness: dict[Key, float]  # what each value gains from having been judged lately
    spreads: Mapping[str, float]
    design: Design | None = None


class Taste:
    """The weights are the most probable ones given the prior and the latest lessons.

    Lessons that make room for new ones leave their effect
    in `memory`, which shifts the prior's mean and fades.
    """

    def __init__(self, state: Mapping[str, Any] | None = None, prior: Prior | None = None) -> None:
        state = state or {}
        self.lessons = [Lesson(**lesson) for lesson in state.get("lessons", ())]
        self._memory: dict[Key, float] = {(n, p): w for n, p, w in state.get("memory", ())}
        self._nudges: dict[Key, float] = {(n, p): w for n, p, w in state.get("nudges", ())}
        self._prior = prior or Prior()
        self._last_weights: dict[Key, float] = {}

    def state(self) -> dict[str, Any]:
        return {
            "lessons": [lesson.state() for lesson in self.lessons],
            "memory": [[*key, weight] for key, weight in self._memory.items()],
            "nudges": [[*key, weight] for key, weight in self._nudges.items()],
        }

    def scores(self, hits: Sequence[Features]) -> list[float]:
        scores: list[float] = sum(self._scorer.shares(hits).values(), np.zeros(len(hits))).tolist()
        return scores

    def learn(self, hits: Sequence[Features], reactions: Mapping[int, Reaction]) -> None:
        if new := lessons_from(hits, reactions):
            self._make_room(sum(lesson.size for lesson in new))
            self.lessons += new
            self._changed()

    def adjust(self, feature: str, value: str | None = None, by: float = NUDGE) -> None:
        """More of a value, or of a number if there is none; less if `by` is negative.

        A correction is added after fitting, so that feedback does not wear it away.
        """
        key = (feature, SLOPE if value is None else "=" + value)
        self._nudges[key] = self._nudges.pop(key, 0.0) + by
        self._nudges = dict(list(self._nudges.items())[-MAX_REMEMBERED:])
        self._changed()

    def forget(self, feature: str, value: str | None = None) -> None:
        """Drops what was learned or corrected about one value, or about the whole feature."""
        self.lessons = [lesson.without(feature, value) for lesson in self.lessons]
        for weights in (self._memory, self._nudges):
            for name, part in list(weights):
                if name == feature and (value is None or part == "=" + value):
                    del weights[name, part]
        self._changed()

    def learned(self) -> dict[Key, float]:
        """How far each weight is from the built-in belief."""
        return {key: weight - belief(key)[0] for key, weight in self._weights.items()}

    def summary(self, most: int = 10) -> list[Leaning]:
        """The strongest leanings, strongest first."""
        strongest = _largest(self.learned(), most).items()
        return [leaning(key, weight) for key, weight in strongest if abs(weight) > _NOTICEABLE]

    def basis(self) -> dict[str, Any]:
        """JSON from which a `Scorer` explains today's scores, whatever is learned later."""
        return self._scorer.state()

    def _changed(self) -> None:
        for derived in ("_fit", "_weights", "_scorer"):
            vars(self).pop(derived, None)

    @cached_property
    def _weights(self) -> dict[Key, float]:
        return _added(self._fit.weights, self._nudges)

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer(_added(self._weights, self._fit.likeness), self._fit.spreads)

    @cached_property
    def _fit(self) -> _Fit:
        prior = self._prior
        expected = _added(dict(zip(prior.keys, prior.mean.tolist(), strict=True)), self._memory)
        keys = list(dict.fromkeys([*prior.keys, *with_derived(_telling(self.lessons))]))
        if not self.lessons or not keys:
            return _Fit(expected, {}, prior.spreads)
        mean, precision = prior.over(keys)
        mean += [self._memory.get(key, 0.0) for key in keys]
        design = Design(self.lessons, keys, prior.spreads)
        start = np.array(list(map(self._last_weights.get, keys, mean)))
        best = design.most_probable(mean, precision, start)
        weights = self._last_weights = dict(zip(keys, best.tolist(), strict=True))
        recent = zip(keys, design.recent.tolist(), strict=True)
        likeness = {key: share * weights[key[0], LIKE] for key, share in recent if share}
        return _Fit(expected | weights, likeness, design.spreads, design)

    def _make_room(self, rows: int) -> None:
        excess = sum(lesson.size for lesson in self.lessons) + rows - MAX_ROWS
        if excess <= 0:
            return
        design, fitted = self._fit.design, self._last_weights
        old = 0
        while old < excess and self.lessons:
            old += self.lessons.pop(0).size
            self._memory = {key: weight * MEMORY_FADING for key, weight in self._memory.items()}
        if design:
            # At the optimum, a weight is its prior mean plus its variance times every row's pull.
            pulls = design.surprise(np.array([*fitted.values()]))[:old] @ design.matrix[:old]
            for key, pull in zip(fitted, pulls.tolist(), strict=True):
                self._memory[key] = self._memory.get(key, 0.0) + pull * belief(key)[1] ** 2
            self._memory = _largest(self._memory, MAX_REMEMBERED)


def _telling(lessons: Sequence[Lesson]) -> list[Key]:
    """The keys that most deserve a weight: numbers, then what was acted on often and lately."""
    claims: dict[Key, float] = defaultdict(float)
    for age, lesson in enumerate(reversed(lessons)):
        worth = FADING**age
        for key, claim in lesson.claims.items():
            claims[key] += claim * worth
    return list(_largest(claims, MAX_KEYS))


def _largest(weights: Mapping[Key, float], most: int) -> dict[Key, float]:
    return dict(sorted(weights.items(), key=lambda item: -abs(item[1]))[:most])


def _added(weights: Mapping[Key, float], shifts: Mapping[Key, float]) -> dict[Key, float]:
    moved = {
        key: (weights[key] if key in weights else belief(key)[0]) + shift
        for key, shift in shifts.items()
    }
    return {**weights, **moved}
