"""Follows a trail of answers down a tree."""

from dataclasses import dataclass, replace
from hashlib import blake2b

import numpy as np

from agents.catalogue.products.attributes import Rows
from agents.catalogue.trees.tree import Answer, Node, Tree

MORE, DONT_MIND = "more", "don't mind"


@dataclass(frozen=True)
class Place:
    tree: Tree
    node: Node
    page: int
    # Named earlier and not taken, though the answers since are true of them. They come last.
    passed: Rows

    @property
    def options(self) -> dict[str, int | Answer]:
        return {self._key(option): option for option in self.node.question.page(self.page)}

    @property
    def answers(self) -> list[Answer]:
        return [option for option in self.options.values() if isinstance(option, Answer)]

    @property
    def has_more(self) -> bool:
        question = self.node.question
        return self.page + 1 < question.pages or bool(question.rest) or len(self.passed) > 0

    def after(self, key: str) -> "Place":
        question = self.node.question
        if key == DONT_MIND:
            return replace(self, node=self.node.detour(), page=0)
        if key != MORE:
            answer = self.options[key]
            assert isinstance(answer, Answer)
            passed = np.append(self.passed, np.array(question.named, np.intp))
            return Place(self.tree, answer.node, 0, passed[answer.condition.holds(passed)])
        if self.page + 1 < question.pages:
            return replace(self, page=self.page + 1)
        if question.rest:
            return Place(self.tree, question.rest, 0, np.append(self.passed, self._unclaimed()))
        return Place(self.tree, self.node.below(self.passed), 0, self.passed[:0])

    def _unclaimed(self) -> Rows:
        """The named products that "more" is the true answer for, since no other answer is."""
        answers = self.node.question.answers
        rows = np.array(self.node.question.named if answers else (), np.intp)
        for answer in answers:
            rows = rows[~answer.condition.holds(rows)]
        return rows

    def _key(self, option: int | Answer) -> str:
        if not isinstance(option, Answer):
            return product_key(self.tree.catalogue.keys[option])
        condition = option.condition
        said = f"{condition.attribute.column}\n{condition.label}"
        return "answer:" + blake2b(said.encode(errors="replace"), digest_size=8).hexdigest()


def product_key(key: str) -> str:
    return f"product:{key}"


def place_of(tree: Tree, trail: tuple[str, ...]) -> Place:
    place = Place(tree, tree.root, 0, tree.root.rows[:0])
    for key in trail:
        place = place.after(key)
    return place
