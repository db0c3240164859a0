"""A decision tree whose nodes are worked out when they are first visited."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from agents.catalogue.products.attributes import Attribute, Rows, Weights
from agents.catalogue.products.catalogue import Catalogue
from ontology.catalogue import MAX_OPTIONS

Waived = frozenset[Attribute]
# Gives the question for a node's products.
Planner = Callable[["Node"], "Question"]


@dataclass(frozen=True, slots=True)
class Condition:
    """True of the products whose code is from `first` to before `end`."""

    attribute: Attribute
    first: int
    end: int
    label: str
    # For a range of numbers: from the one, and under the other.
    bounds: tuple[float | None, float | None] | None = None

    def holds(self, rows: Rows) -> np.typing.NDArray[np.bool_]:
        codes = self.attribute.codes[rows]
        return (codes >= self.first) & (codes < self.end)


@dataclass(frozen=True, slots=True)
class Answer:
    condition: Condition
    node: "Node"


@dataclass(frozen=True, slots=True)
class Question:
    """Products by name, then answers, five to a page. `rest` comes after the last page."""

    named: Sequence[int]
    answers: Sequence[Answer] = ()
    rest: "Node | None" = None

    @property
    def pages(self) -> int:
        return -(-(len(self.named) + len(self.answers)) // MAX_OPTIONS)

    def page(self, number: int) -> list[int | Answer]:
        start, end, named = number * MAX_OPTIONS, (number + 1) * MAX_OPTIONS, len(self.named)
        return [*self.named[start:end], *self.answers[max(start - named, 0) : max(end - named, 0)]]


@dataclass(slots=True, eq=False)
class Node:
    rows: Rows  # the most popular first
    planner: Planner
    # What the shopper does not mind about.
    waived: Waived = frozenset()
    settled: Question | None = None
    _detour: "Node | None" = None

    @property
    def question(self) -> Question:
        if self.settled is None:
            self.settled = self.planner(self)
        return self.settled

    def below(self, rows: Rows) -> "Node":
        return Node(rows, self.planner, self.waived)

    def detour(self) -> "Node":
        """Where "don't mind" leads: the same products, and never this attribute again."""
        if self._detour is None:
            waived = self.waived | {answer.condition.attribute for answer in self.question.answers}
            self._detour = Node(self.rows, self.planner, waived)
        return self._detour


@dataclass(frozen=True, eq=False)
class Tree:
    catalogue: Catalogue
    weights: Weights
    root: Node

    def nodes(self) -> Iterator[Node]:
        """Every node that asks something. Going through them builds the whole tree."""
        waiting = [self.root]
        while waiting:
            yield (node := waiting.pop())
            question = node.question
            waiting += [answer.node for answer in question.answers if len(answer.node.rows) > 1]
            waiting += [question.rest] if question.rest else []

    def grown(self) -> "Tree":
        for _ in self.nodes():
            pass
        return self


def planted(catalogue: Catalogue, weights: Weights, planner: Planner, rows: Rows | None) -> Tree:
    rows = catalogue.everything() if rows is None else rows
    return Tree(catalogue, weights, Node(rows[np.argsort(-weights[rows], kind="stable")], planner))


def asking(node: Node, named: int, conditions: Sequence[Condition]) -> Question:
    """Names the first products. Each other goes to the first answer that is true of it."""
    left, answers = node.rows[named:], []
    for condition in conditions:
        holds = condition.holds(left)
        if len(rows := left[holds]):
            answers.append(Answer(condition, node.below(rows)))
            left = left[~holds]
    return Question(node.rows[:named].tolist(), answers, node.below(left) if len(left) else None)
