"""The default tree. Each prompt names the likeliest products, and splits the others evenly."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from agents.catalogue.products.attributes import Attribute, Rows, Weights
from agents.catalogue.products.catalogue import Catalogue
from agents.catalogue.trees import ranges
from agents.catalogue.trees.splits import Lanes, Split, turns_left
from agents.catalogue.trees.tree import Condition, Node, Question, Tree, asking, planted
from ontology.catalogue import MAX_OPTIONS

WAYS = MAX_OPTIONS + 1  # "more" is a way out too
# How much of a range's popularity may move next door for the sake of a round number.
SLACK = 0.1
RIVALS = 3
# The most products under a node, and their least mean popularity. Together they bound the work.
PLAYED_OUT_UP_TO, PLAYED_OUT_FROM = 400, 1 / 3000


def shortest_tree(catalogue: Catalogue, weights: Weights, rows: Rows | None = None) -> Tree:
    return planted(catalogue, weights, Shortest(catalogue, weights), rows)


class Shortest:
    def __init__(self, catalogue: Catalogue, weights: Weights) -> None:
        # Products that nobody wants still deserve a shallow place.
        self._weights = weights / weights.sum() + 1e-4 / len(weights)
        self._surprises = -self._weights * np.log(self._weights)
        self._lanes = Lanes(catalogue)

    def __call__(self, node: Node) -> Question:
        """Among a few popular products estimates are poor, so rival questions are played out."""
        size, mass = len(node.rows), self._weights[node.rows].sum()
        if node.waived or size > PLAYED_OUT_UP_TO or mass < size * PLAYED_OUT_FROM:
            return self._greedy(node)
        rivals = self._questions(node, thorough=True)
        return min(rivals, key=lambda rival: rival[0] + self._turns(rival[1]))[1]

    def _greedy(self, node: Node) -> Question:
        return next(self._questions(node, thorough=False))[1]

    def _questions(self, node: Node, thorough: bool) -> Iterator[tuple[float, Question]]:
        """The most promising questions, each with its handicap."""
        rows = node.rows
        if len(rows) <= 2 * MAX_OPTIONS:  # no question beats two pages of names
            yield 0, Question(rows.tolist())
            return
        weights = self._weights[rows]
        costs, surprise = _costs_of_naming(weights, self._surprises[rows])
        splits = [
            split
            for n in costs[:MAX_OPTIONS].argsort()[: 2 if thorough else 1].tolist()
            for split in self._lanes.best(
                rows[n:], weights[n:], WAYS - n, surprise[n], node.waived, 2 if thorough else 1
            )
        ]
        if not splits:
            yield 0, Question(rows.tolist())
            return
        splits.sort(key=lambda split: split.cost)
        if costs[MAX_OPTIONS] <= splits[0].cost:
            yield 0, asking(node, MAX_OPTIONS, ())
        for split in splits[:RIVALS]:
            conditions = _conditions(split)[: split.ways - 1]
            yield split.handicap, asking(node, MAX_OPTIONS - len(conditions), conditions)

    def _turns(self, question: Question) -> float:
        """Weighted by popularity, if every later question is the greedy one."""
        named = self._weights[list(question.named)]
        turns = float(named @ (np.arange(len(named)) // MAX_OPTIONS + 1))
        for node in filter(None, [*(answer.node for answer in question.answers), question.rest]):
            turns += self._weights[node.rows].sum()
            if len(node.rows) > 1 or node is question.rest:
                turns += self._turns(self._greedy(node))
        return turns


def _costs_of_naming(weights: Weights, surprises: Weights) -> tuple[Weights, Weights]:
    """For 0 to 5 names: the turns left if the others split evenly, and their mean surprise."""
    named = np.arange(WAYS)
    mass = weights[::-1].cumsum()[::-1][:WAYS]
    surprise = surprises[::-1].cumsum()[::-1][:WAYS] / mass
    ways = WAYS - named
    return mass * turns_left(mass / ways, (len(weights) - named) / ways, surprise), surprise


def _conditions(split: Split) -> list[Condition]:
    """Missing values get no answer, since nobody asks for one. They are behind "more"."""
    attribute = split.attribute
    known = int(np.searchsorted(split.codes, attribute.missing))
    if not split.ordered:
        return [ranges.one_value(attribute, c) for c in split.favourites if c != attribute.missing]
    cuts = [cut for cut in split.cuts if 0 < cut < known]
    if attribute.texts:
        runs = [
            split.codes[[start, end - 1]].tolist() for start, end in pairwise([0, *cuts, known])
        ]
        return [
            ranges.one_value(attribute, a) if a == b else ranges.alphabetical(attribute, a, b)
            for a, b in runs
        ]
    bounds = sorted({_round_bound(split, cut, known) for cut in cuts})
    spans = (ranges.between(attribute, *pair) for pair in pairwise([None, *bounds, None]))
    return [found for span in spans if (found := _narrowed(attribute, span, split.codes))]


def _round_bound(split: Split, cut: int, known: int) -> float:
    masses, slack = split.masses, SLACK * split.masses[-1] / len(split.cuts)
    low, high = cut, cut
    if len(masses) > WAYS * WAYS:  # among fewer, one product more in a range costs a turn
        low, high = np.searchsorted(masses, [masses[cut - 1] - slack, masses[cut - 1] + slack])
        low, high = min(low + 1, cut), max(min(high, known - 1), cut)
    numbers = split.attribute.numbers
    return ranges.roundest(numbers[split.codes[low - 1]], numbers[split.codes[high]])


def _narrowed(attribute: Attribute, span: Condition, codes: Rows) -> Condition | None:
    """A range that holds one value is said as that value, unless the value is a mouthful."""
    start, end = codes.searchsorted([span.first, span.end])
    if start == end:
        return None
    is_plain = attribute.missing <= WAYS * WAYS or span.bounds == (None, None)
    if codes[start] == codes[end - 1] and (is_plain or span.end - span.first == 1):
        return ranges.one_value(attribute, int(codes[start]))
    return span
