"""Tries every attribute on a set of products at once, and estimates the turns that each leaves."""

from dataclasses import dataclass
from math import log

import numpy as np

from agents.catalogue.products.attributes import Attribute, Rows, Weights
from agents.catalogue.products.catalogue import Catalogue
from agents.catalogue.trees.tree import Waived
from ontology.catalogue import MAX_OPTIONS

# Turns that a real subtree takes beyond its entropy.
OVERHEAD = 0.22
# With more values than this, words may be asked for by alphabetical runs.
MANY_VALUES = 12
# In turns: such a run is harder to answer than a value, and one of product names harder still.
RUN_HANDICAP, NAME_HANDICAP = 0.02, 0.06
# So is a range within a measure whose highest value left is under this multiple of its lowest.
FINE, FINE_HANDICAP, MANY_NUMBERS = 1.5, 0.05, 40
# Attributes are compared on about this many products. More would not change the choice.
SAMPLE = 4000


@dataclass(frozen=True, slots=True)
class Split:
    attribute: Attribute
    ordered: bool
    ways: int
    cost: float  # with the handicap
    handicap: float
    codes: Rows  # of the products, sorted
    masses: Weights  # their running popularity
    cuts: list[int]  # if ordered: where in `codes` each range ends
    favourites: list[int]  # if not: the most popular values


def turns_left(mass: Weights, count: Weights, surprise: Weights | float) -> Weights:
    """Among `count` products of total popularity `mass`, whose mean of -log p is `surprise`."""
    entropy = np.minimum(np.log(mass + 1e-300) + surprise, np.log(count + 1e-300))
    estimate = np.maximum(entropy / log(MAX_OPTIONS + 1) + OVERHEAD, 1.1)
    return np.where(count > MAX_OPTIONS, estimate, count > 1)


class Lanes:
    """A lane is one way to ask about an attribute: by ranges, or by its most popular values."""

    def __init__(self, catalogue: Catalogue) -> None:
        attributes = [a for a in catalogue.attributes if a.codes.min() < a.codes.max()]
        ordered = [(a, 0.0) for a in attributes if a.numbers]
        ordered += [(a, RUN_HANDICAP) for a in attributes if len(a.texts) > MANY_VALUES]
        ordered += [(catalogue.titles, NAME_HANDICAP)] if catalogue.titles else []
        lanes = ordered + [(a, 0.0) for a in attributes if a.texts]
        self._ordered = len(ordered)
        self._attributes = [attribute for attribute, _ in lanes]
        self._handicaps = np.array([handicap for _, handicap in lanes])
        self._missing = np.array([attribute.missing for attribute in self._attributes])
        narrow = np.min_scalar_type(self._missing.max(initial=0))  # sorts several times faster
        self._codes = np.array([attribute.codes for attribute in self._attributes], narrow)

    def best(
        self, rows: Rows, weights: Weights, ways: int, surprise: float, waived: Waived, most: int
    ) -> list[Split]:
        """The best few, or none if no attribute tells the products apart."""
        if not self._attributes:
            return []
        rows, weights, stride = _sampled(rows, weights)
        order = (codes := self._codes.take(rows, axis=1)).argsort(axis=1, kind="stable")
        codes.sort(axis=1, kind="stable")
        cells = _Cells(codes, weights[order])
        cuts = cells.even_cuts(self._ordered, ways, len(rows) <= ways * (MAX_OPTIONS + 1))
        favourites = cells.favourites(self._ordered, ways - 1, self._missing)
        mass, count = cells.groups(cuts, favourites)
        handicaps = (self._handicaps + FINE_HANDICAP * self._too_fine(codes)) * mass[0].sum()
        turns = turns_left(mass, np.asarray(count * stride, float), surprise)
        costs = handicaps + (mass * turns).sum(axis=1)
        # A way that the attribute leaves unused will name one more product.
        costs -= np.append(0, weights[:ways].cumsum())[(count == 0).sum(axis=1)]
        costs[codes[:, 0] == codes[:, -1]] = np.inf
        if waived:
            costs[[attribute in waived for attribute in self._attributes]] = np.inf

        def split(lane: int) -> Split:
            ordered = lane < self._ordered
            ends = cells.edges[cuts[lane, 1:]] - lane * len(rows) if ordered else rows[:0]
            chosen = rows[:0] if ordered else favourites[lane - self._ordered]
            return Split(
                self._attributes[lane],
                ordered,
                ways,
                costs[lane],
                handicaps[lane],
                codes[lane].astype(np.intp),
                weights[order[lane]].cumsum(),
                sorted(set(ends.tolist())),
                cells.codes[chosen[chosen >= 0]].tolist(),
            )

        return [split(lane) for lane in costs.argsort(kind="stable")[:most] if costs[lane] < np.inf]

    def _too_fine(self, codes: Rows) -> np.typing.NDArray[np.bool_]:
        """Whether a measure has been narrowed so far that nobody cares about its ranges."""
        ends = zip(self._attributes, codes[:, 0].tolist(), codes[:, -1].tolist(), strict=True)
        return np.array(
            [
                len(a.numbers) > MANY_NUMBERS
                and a.numbers[min(high, a.missing - 1)] < FINE * a.numbers[min(low, a.missing - 1)]
                for a, low, high in ends
            ]
        )


def _sampled(rows: Rows, weights: Weights) -> tuple[Rows, Weights, float]:
    """The most popular products as they are, and every so many of the rest standing for all."""
    if len(rows) <= 2 * SAMPLE:
        return rows, weights, 1
    head = SAMPLE // 2
    kept = np.append(np.arange(head), np.linspace(head, len(rows), head, False, dtype=np.intp))
    return rows[kept], np.add.reduceat(weights, kept), len(rows) / SAMPLE


class _Cells:
    """The lanes laid end to end. A cell is the products that share one value in one lane."""

    def __init__(self, codes: Rows, weights: Weights) -> None:
        lanes, self._size = codes.shape
        flat = codes.ravel()
        opens = np.ones(flat.size + 1, bool)
        np.not_equal(flat[1:], flat[:-1], out=opens[1:-1])
        opens[:: self._size] = True
        self.edges = opens.nonzero()[0]
        self.codes = flat[self.edges[:-1]]
        # One empty cell at the end, which index -1 finds.
        self._mass = np.append(np.add.reduceat(weights.ravel(), self.edges[:-1]), 0)
        self._count = np.append(self.edges[1:] - self.edges[:-1], 0)
        self._before = self._mass.cumsum() - self._mass
        self._firsts = self.edges.searchsorted(np.arange(lanes + 1) * self._size)

    def even_cuts(self, lanes: int, ways: int, by_count: bool) -> Rows:
        """For each of the first lanes, the cells at which ranges of about equal size begin."""
        scale = self.edges if by_count else self._before
        middles = (scale[1:] + scale[:-1]) / 2
        cuts = np.empty((ways + 1, lanes), np.intp)
        cuts[0], cuts[ways] = self._firsts[:lanes], self._firsts[1 : lanes + 1]
        ends = scale[cuts[ways]]
        for way in range(1, ways):
            here = scale[cuts[way - 1]]
            nearest = middles.searchsorted(here + (ends - here) / (ways - way + 1))
            np.minimum(np.maximum(nearest, cuts[way - 1] + 1), cuts[ways], out=cuts[way])
        return cuts.T

    def favourites(self, first_lane: int, most: int, missing: Rows) -> Rows:
        """For each of the other lanes, its heaviest cells, padded with -1."""
        firsts = self._firsts[first_lane:]
        cells = np.arange(firsts[0], firsts[-1])
        lanes = self.edges[cells] // self._size
        known = self.codes[cells] != missing[lanes]
        ranked = np.append(cells[np.lexsort((-self._mass[cells] * known, lanes))], -1)
        places = firsts[:-1, None] + np.arange(most)
        return ranked[np.where(places < firsts[1:, None], places - firsts[0], -1)]

    def groups(self, cuts: Rows, favourites: Rows) -> tuple[Weights, Rows]:
        """The popularity and the size of each way out of each lane."""
        shape = len(cuts) + len(favourites), cuts.shape[1] - 1
        mass, count = np.empty(shape), np.empty(shape, np.intp)
        for groups, running, own in (
            (mass, self._before, self._mass),
            (count, self.edges, self._count),
        ):
            at_cuts, chosen = running[cuts], own[favourites]
            groups[: len(cuts)] = at_cuts[:, 1:] - at_cuts[:, :-1]
            groups[len(cuts) :, :-1] = chosen
            groups[len(cuts) :, -1] = running[self._firsts[1]] - chosen.sum(axis=1)
        return np.maximum(mass, 0), count
