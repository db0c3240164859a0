"""Popularity classes, which a tree predicts for products that it has not seen."""

import numpy as np

from agents.catalogue.products.attributes import Rows, Weights
from agents.catalogue.trees.tree import Tree

CLASSES = ("lowest", "low", "middle", "high", "highest")
INTERVALS = len(CLASSES)


def popularity_classes(weights: Weights) -> Rows:
    """Five intervals of equal width."""
    shares = (weights - weights.min()) / (np.ptp(weights) or 1)
    return np.asarray(np.minimum(shares * INTERVALS + 1e-9, INTERVALS - 1), np.intp)


def major(classes: Rows) -> int:
    return int(np.bincount(classes).argmax())


def predicted(tree: Tree, rows: Rows) -> Rows:
    """By attributes alone: the major class of the last node to which a product's answers lead."""
    classes = popularity_classes(tree.weights)
    result = np.zeros(len(classes), np.intp)
    waiting = [(tree.root, rows)]
    while waiting:
        node, left = waiting.pop()
        result[left] = major(classes[node.rows])
        for answer in node.question.answers:
            if (holds := answer.condition.holds(left)).any():
                waiting.append((answer.node, left[holds]))
                left = left[~holds]
        if node.question.rest and len(left):
            waiting.append((node.question.rest, left))
    return result[rows]


def with_newcomers(tree: Tree, new: Rows) -> Weights:
    """Gives products that are not in the tree the mean popularity of their predicted class."""
    known, weights = tree.root.rows, tree.weights.copy()
    classes = popularity_classes(weights)[known]
    means = np.bincount(classes, weights[known]) / np.maximum(np.bincount(classes), 1)
    weights[new] = means[predicted(tree, new)]
    return weights / float(weights.sum())
