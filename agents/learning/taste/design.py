"""Lessons as a matrix, and the likelihood of the choices in it (McFadden's conditional logit)."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, repeat

import numpy as np

from agents.learning.taste.beliefs import BEND, LIKE, PRICE, SCALED, SLOPE, SWITCHES, Array, Key
from agents.learning.taste.lessons import STRENGTH, Lesson

FADING = 0.985  # what a lesson still counts for after one more
RECENCY = 0.7  # the same, for likeness to what was judged lately
_OWN_SPREAD = 0.25  # how far the unit of a number follows the list at hand
_TOLERANCE = 0.02  # Newton's method leaves an error of about the square of its last step
_LONGEST_STEP = 4.0


def with_derived(keys: Iterable[Key]) -> list[Key]:
    """Adds a bend to each number, and a likeness to each discrete feature but a yes or no."""
    every: dict[Key, None] = {}
    for name, part in keys:
        every[name, part] = None
        if part[0] == "=" and part not in SWITCHES:
            every[name, LIKE] = None
        elif name == PRICE or (part == SLOPE and name not in SCALED):
            every[name, BEND] = None
    return list(every)


def unit(usual: Array | float, variance: Array | float) -> Array:
    """What a number is divided by, given its usual spread and its variance in this list."""
    blend: Array = np.sqrt((1 - _OWN_SPREAD) * usual**2 + _OWN_SPREAD * variance + 1e-24)
    return blend


def bend(standard: Array) -> Array:
    """Square near the middle and straight far from it, so that an outlier cannot rule."""
    return np.asarray(2 * np.hypot(1, standard) - 2)


class Design:
    """A row for each hit of some lessons, oldest first, and a column for each key."""

    def __init__(
        self, lessons: Sequence[Lesson], keys: Sequence[Key], spreads: Mapping[str, float]
    ) -> None:
        sizes = np.array([lesson.size for lesson in lessons])
        self.starts = sizes.cumsum() - sizes
        self.lesson = np.arange(len(lessons)).repeat(sizes)
        self.spreads = dict(spreads)
        columns = {key: column for column, key in enumerate(keys)}
        known = self._fill(lessons, columns)
        self._standardise(columns, known)

        strengths = np.array([STRENGTH[lesson.reaction] for lesson in lessons])
        counts = np.array([len(lesson.marked) for lesson in lessons])
        marked = np.arange(len(self.lesson)) - self.starts[self.lesson] < counts[self.lesson]
        self._target = marked / counts[self.lesson]
        self.recent = self._add_likeness(columns, strengths)
        self.matrix *= np.sign(strengths)[self.lesson, None]
        # Hits that are marked in one go are no independent choices.
        self._worth = abs(strengths) * np.sqrt(counts) * FADING ** np.arange(len(lessons))[::-1]
        self._row_worth = self._worth[self.lesson]

    def surprise(self, weights: Array) -> Array:
        """For each row, how much more it was chosen than these weights expect."""
        surprise: Array = self._row_worth * (self._target - self._chances(weights))
        return surprise

    def derivatives(self, weights: Array) -> tuple[Array, Array]:
        """The gradient of the log likelihood, and its Hessian negated."""
        chances = self._chances(weights)
        expected = np.add.reduceat(self.matrix * chances[:, None], self.starts)
        spread = self.matrix - expected[self.lesson]
        spread *= np.sqrt(self._row_worth * chances)[:, None]
        return (self._row_worth * (self._target - chances)) @ self.matrix, spread.T @ spread

    def most_probable(self, mean: Array, precision: Array, start: Array) -> Array:
        weights = start
        for attempt in range(40):
            gradient, curvature = self.derivatives(weights)
            step = np.linalg.solve(curvature + precision, gradient - precision @ (weights - mean))
            change = self.matrix @ step
            length = abs(change - change[self.starts][self.lesson]).max()
            # The limit shrinks, so that steps cannot swing to and fro for ever.
            limit = _LONGEST_STEP / (1 + attempt / 4)
            weights = weights + step * limit / max(length, limit)
            if length < _TOLERANCE:
                break
        return weights

    def _chances(self, weights: Array) -> Array:
        scores = self.matrix @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, self.starts)[self.lesson])
        chances: Array = odds / np.add.reduceat(odds, self.starts)[self.lesson]
        return chances

    def _fill(self, lessons: Sequence[Lesson], columns: Mapping[Key, int]) -> Array:
        """Enters the cells, and returns where they went. A spare column takes those not wanted."""
        keys, rows, values = zip(*(lesson.cells for lesson in lessons), strict=True)
        column = np.fromiter(map(columns.get, chain(*keys), repeat(len(columns))), np.intp)
        row = np.concatenate(rows) + self.starts.repeat([*map(len, rows)])
        matrix, known = np.zeros((2, len(self.lesson), len(columns) + 1))
        matrix[row, column], known[row, column] = np.concatenate(values), 1
        self.matrix: Array = matrix[:, :-1].copy()
        return np.asarray(known)

    def _standardise(self, columns: Mapping[Key, int], known: Array) -> None:
        names = [name for name, part in columns if part == SLOPE and name not in SCALED]
        if at := [columns[name, SLOPE] for name in names]:
            values, known = self.matrix[:, at], known[:, at]
            counts = np.maximum(np.add.reduceat(known, self.starts), 1)
            means = np.add.reduceat(values, self.starts) / counts
            values = (values - means[self.lesson]) * known
            variances = np.add.reduceat(values**2, self.starts) / counts
            varies = variances > 1e-20 * means**2
            usual = (np.sqrt(variances) * varies).sum(0) / np.maximum(varies.sum(0), 1)
            own = {name: float(spread) for name, spread in zip(names, usual, strict=True) if spread}
            self.spreads = own | self.spreads
            units = unit(np.array([self.spreads.get(name, 1.0) for name in names]), variances)
            self.matrix[:, at] = values / units[self.lesson]
        for (name, part), column in columns.items():
            if part == BEND:
                self.matrix[:, column] = bend(self.matrix[:, columns[name, SLOPE]])

    def _add_likeness(self, columns: Mapping[Key, int], strengths: Array) -> Array:
        """Gives each hit its likeness to those judged before. Returns each value's recent share."""
        likes = [column for (_, part), column in columns.items() if part == LIKE]
        owners = np.array(
            [columns.get((name, LIKE), -1) if part[0] == "=" else -1 for name, part in columns]
        )
        members = (owners[:, None] == np.array(likes)).astype(float)
        judged = np.add.reduceat(self.matrix * self._target[:, None], self.starts) * (owners >= 0)
        # The words of a title count for one value between them.
        judged *= strengths[:, None] / np.maximum(judged @ members @ members.T, 1)
        ages = np.arange(len(judged) + 1)[:, None] - np.arange(1, len(judged) + 1)
        recent: Array = (RECENCY ** abs(ages) * (ages >= 0)) @ judged
        self.matrix[:, likes] = (self.matrix * recent[self.lesson]) @ members
        return np.asarray(recent[-1])
