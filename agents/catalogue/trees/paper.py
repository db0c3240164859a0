"""Fan and Kendall's tree: equal-width intervals, ABB, and the best single order of attributes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from agents.catalogue.products.attributes import Attribute, Rows, Weights, refined
from agents.catalogue.products.catalogue import Catalogue
from agents.catalogue.trees import ranges
from agents.catalogue.trees.classes import INTERVALS, popularity_classes
from agents.catalogue.trees.tree import Answer, Condition, Node, Planner, Question, Tree, planted
from ontology.catalogue import MAX_OPTIONS

# Both searches are exponential in the number of attributes. Within these limits they are exact.
MOST_SUBSETS = 20_000
WIDEST = 462  # the subsets of one size among eleven attributes


@dataclass(frozen=True, eq=False)
class Feature:
    """An attribute made discrete: `values` gives each product's place among `conditions`."""

    attribute: Attribute
    conditions: Sequence[Condition]
    values: Rows


def paper_tree(catalogue: Catalogue, weights: Weights, rows: Rows | None = None) -> Tree:
    rows = catalogue.everything() if rows is None else rows
    features = [discrete(attribute) for attribute in catalogue.attributes]
    kept = abb([f.values[rows] for f in features], popularity_classes(weights)[rows])
    features = [features[index] for index in kept] or features
    order = [features[i] for i in best_order([f.values[rows] for f in features], weights[rows])]
    return planted(catalogue, weights, in_order(order, weights), rows)


def in_order(order: Sequence[Feature], weights: Weights) -> Planner:
    return lambda node: _question(node, order, weights)


def discrete(attribute: Attribute) -> Feature:
    """Section 3.2. A missing value is an option of its own."""
    if len(attribute.numbers) > 1:
        edges = np.linspace(attribute.numbers[0], attribute.numbers[-1], INTERVALS + 1)[1:-1]
        bounds = [None, *(float(f"{edge:.12g}") for edge in edges), None]
        conditions = [ranges.between(attribute, low, high) for low, high in pairwise(bounds)]
    else:
        conditions = [ranges.one_value(attribute, code) for code in range(attribute.missing)]
    conditions.append(ranges.one_value(attribute, attribute.missing))
    ends = [condition.end for condition in conditions]
    return Feature(attribute, conditions, np.searchsorted(ends, attribute.codes, side="right"))


def inconsistency(groups: Rows, classes: Rows) -> int:
    """How many products are outside the major class of those that they match."""
    cells = np.bincount(groups * INTERVALS + classes, minlength=(groups.max() + 1) * INTERVALS)
    return len(groups) - int(cells.reshape(-1, INTERVALS).max(axis=1).sum())


def abb(columns: Sequence[Rows], classes: Rows) -> tuple[int, ...]:
    """Section 3.3: a smallest set as consistent as all. Of equals, it keeps earlier columns."""
    earlier = [np.zeros(len(classes), np.intp)]
    for column in columns:
        earlier.append(refined(earlier[-1], column))
    bound = inconsistency(earlier[-1], classes)
    best = tuple(range(len(columns)))
    # Each branch has decided on the columns from `undecided` on, and kept these.
    branches: list[tuple[int, tuple[int, ...], Rows]] = [(len(columns), (), earlier[0])]
    for _ in range(MOST_SUBSETS):
        if not branches:
            break
        undecided, kept, groups = branches.pop()
        if len(kept) >= len(best):
            continue
        if inconsistency(groups, classes) == bound:
            best = kept
            continue
        last = undecided - 1
        branches.append((last, (last, *kept), refined(groups, columns[last])))
        # Inconsistency only grows as columns go, so a set over the bound is not searched below.
        if inconsistency(refined(groups, earlier[last]), classes) == bound:
            branches.append((last, kept, groups))
    return best


@dataclass(frozen=True)
class _Prefix:
    order: tuple[int, ...]
    turns: float
    rows: Rows  # the products that are still in groups of more than five
    groups: Rows


def best_order(columns: Sequence[Rows], weights: Weights) -> tuple[int, ...]:
    """Section 3.4. What is left to ask depends on the set asked so far, and not on its order."""
    level = [_Prefix((), 0, np.arange(len(weights)), np.zeros(len(weights), np.intp))]
    width = WIDEST if len(columns) <= 11 else WIDEST // len(columns)
    for _ in columns:
        best: dict[frozenset[int], _Prefix] = {}
        for prefix in level:
            for index in sorted({*range(len(columns))} - {*prefix.order}):
                longer = _extended(prefix, index, columns[index], weights)
                rival = best.get(asked := frozenset(longer.order))
                if rival is None or longer.turns < rival.turns - 1e-12:
                    best[asked] = longer
        level = list(best.values())
        if len(level) > width:
            level = sorted(level, key=lambda prefix: _promise(prefix, weights))[:width]
    return level[0].order


def _extended(prefix: _Prefix, index: int, column: Rows, weights: Weights) -> _Prefix:
    rows, order = prefix.rows, (*prefix.order, index)
    if len(rows) <= MAX_OPTIONS:
        return _Prefix(order, prefix.turns, rows, prefix.groups)
    children = refined(prefix.groups, column[rows])
    sizes, masses = np.bincount(children), np.bincount(children, weights[rows])
    parents = np.empty(len(sizes), np.intp)
    parents[children] = prefix.groups  # ascending
    masses = masses[by_mass := np.lexsort((-masses, parents))]
    pages = (np.arange(len(sizes)) - parents.searchsorted(parents)) // MAX_OPTIONS + 1
    asked = np.bincount(parents)[parents] > 1
    listed = (sizes[by_mass] > 1) & (sizes[by_mass] <= MAX_OPTIONS)
    still = sizes[children] > MAX_OPTIONS
    turns = prefix.turns + float(masses @ (pages * asked + listed))
    return _Prefix(order, turns, rows[still], children[still])


def _promise(prefix: _Prefix, weights: Weights) -> float:
    sizes = np.bincount(prefix.groups)[prefix.groups]
    return prefix.turns + float(weights[prefix.rows] @ np.log(sizes) / np.log(MAX_OPTIONS))


def _question(node: Node, order: Sequence[Feature], weights: Weights) -> Question:
    rows = node.rows
    for feature in order if len(rows) > MAX_OPTIONS else ():
        values = feature.values[rows]
        if feature.attribute not in node.waived and values.min() < values.max():
            by_value = values.argsort(kind="stable")
            groups = np.split(rows[by_value], np.flatnonzero(np.diff(values[by_value])) + 1)
            groups.sort(key=lambda group: -weights[group].sum())
            conditions = (feature.conditions[feature.values[group[0]]] for group in groups)
            return Question((), list(map(Answer, conditions, map(node.below, groups))))
    return Question(rows.tolist())
