"""Measures a catalogue tree: the turns that it takes, and the classes that it predicts."""

import heapq
import json
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from agents.catalogue.products.attributes import Rows, Weights
from agents.catalogue.products.catalogue import Catalogue
from agents.catalogue.products.exports import plain_table
from agents.catalogue.products.reading import catalogue_of
from agents.catalogue.trees.classes import major, popularity_classes, predicted
from agents.catalogue.trees.paper import paper_tree
from agents.catalogue.trees.shortest import shortest_tree
from agents.catalogue.trees.tree import Answer, Node, Tree
from agents.runtime.tables import MAX_BYTES, BadTable, read_table
from ontology.catalogue import MAX_OPTIONS

METHODS: dict[str, Callable[[Catalogue, Weights, Rows | None], Tree]] = {
    "shortest": shortest_tree,
    "paper": paper_tree,
}
WAIVING = 0.2
SHOPPERS = 300


@dataclass(frozen=True)
class Built:
    tree: Tree
    seconds: float


def evaluate(
    csv: Path,
    wanted: list[str],
    popularity: Path | None,
    method: str,
    paths_out: Path | None,
    pmml_out: Path | None,
) -> list[tuple[str, str]]:
    with csv.open("rb") as file:
        table = read_table(file.read(MAX_BYTES + 1))
    # Paths are by row, so an export is only unfolded when no column is named.
    catalogue = catalogue_of(table if wanted else plain_table(table), wanted)
    weights = np.full(len(catalogue), 1 / len(catalogue))
    if popularity:
        weights = read_weights(popularity.read_text("utf-8-sig", "replace"), len(catalogue))
    built = build(method, catalogue, weights)
    found = paths(built.tree)
    if paths_out:
        with paths_out.open("w", encoding="utf-8") as out:
            out.writelines(json.dumps(path) + "\n" for path in found)
    if pmml_out:
        from agents.catalogue.trees.pmml import to_pmml

        pmml_out.write_text(to_pmml(built.tree), "utf-8")
    asked = [attribute.column for attribute in catalogue.attributes]
    unfit = ", ".join(name for name in wanted if name not in asked)
    notes = [("left out, as nobody could answer it", unfit)] if unfit else []
    return notes + report(method, built, np.array([len(path) for path in found]))


def read_weights(text: str, products: int) -> Weights:
    """One number on each line, under an optional heading."""
    weights = []
    lines = [(at, line.strip(' \t";,')) for at, line in enumerate(text.splitlines(), 1)]
    for index, (at, line) in enumerate(pair for pair in lines if pair[1]):
        try:
            weights.append(float(line.replace(",", ".")))
        except ValueError:
            if index:
                raise BadTable(f"line {at} of the popularity file is not a number") from None
    if len(weights) != products:
        raise BadTable(f"there are {products:,} products, but {len(weights):,} weights")
    if min(weights) < 0 or not 0 < sum(weights) < math.inf:
        raise BadTable("the weights must be finite, none negative, and not all zero")
    return np.asarray(np.array(weights) / sum(weights))


def build(method: str, catalogue: Catalogue, weights: Weights) -> Built:
    began = time.process_time()
    tree = METHODS[method](catalogue, weights, None).grown()
    return Built(tree, time.process_time() - began)


def paths(tree: Tree) -> list[list[str]]:
    """For each product, the answers that reach it."""
    names = tree.catalogue.names
    found: list[list[str]] = [[] for _ in names]
    waiting: list[tuple[Node, list[str]]] = [(tree.root, [])]
    while waiting:
        node, path = waiting.pop()
        for page in range(node.question.pages):
            for option in node.question.page(page):
                if not isinstance(option, Answer):
                    found[option] = [*path, names[option]]
                    continue
                longer = [*path, f"{option.condition.attribute.column}: {option.condition.label}"]
                if len(option.node.rows) == 1:
                    found[option.node.rows[0]] = longer
                else:
                    waiting.append((option.node, longer))
            path = [*path, "more"]
        if node.question.rest:
            waiting.append((node.question.rest, path))
    return found


def depths(tree: Tree) -> Rows:
    return np.array([len(path) for path in paths(tree)])


def huffman_bound(weights: Weights) -> float:
    """The fewest expected turns that any prompts with six ways out could take."""
    heap = sorted([0.0] * (-(len(weights) - 1) % MAX_OPTIONS) + weights.tolist())
    total = 0.0
    while len(heap) > 1:
        merged = sum(heapq.heappop(heap) for _ in range(MAX_OPTIONS + 1))
        heapq.heappush(heap, merged)
        total += merged
    return max(total, 1)


def turns_with_waiving(tree: Tree, shoppers: int = SHOPPERS) -> float:
    """Each shopper wants one product, but says "don't mind" to one question in five."""
    random = np.random.default_rng(0)
    wanted = random.choice(len(tree.weights), shoppers, p=tree.weights)
    return float(np.mean([_walk(tree.root, row, random) for row in wanted.tolist()]))


def _walk(node: Node, row: int, random: np.random.Generator) -> int:
    turns = 0
    while row not in (question := node.question).named:
        if question.answers and random.random() < WAIVING:
            turns, node = turns + 1, node.detour()
            continue
        at = next((i for i, a in enumerate(question.answers) if row in a.node.rows), None)
        if at is None:
            assert question.rest
            turns, node = turns + question.pages, question.rest
            continue
        turns += (len(question.named) + at) // MAX_OPTIONS + 1
        if len((node := question.answers[at].node).rows) == 1:
            return turns
    return turns + question.named.index(row) // MAX_OPTIONS + 1


def report(method: str, built: Built, turns: Rows) -> list[tuple[str, str]]:
    tree, weights = built.tree, built.tree.weights
    expected, bound = float(weights @ turns), huffman_bound(weights)
    return [
        ("products", f"{len(weights):,}"),
        ("expected turns", f"{expected:.3f}"),
        ("Huffman bound", f"{bound:.3f} (turns are {expected / bound:.3f} times that)"),
        ("most turns", str(turns.max())),
        ('turns with "don\'t mind" one time in five', f"{turns_with_waiving(tree):.2f}"),
        ("personalisation degree", f"{1 / expected:.3f}"),
        *_accuracies(method, tree),
        ("CPU to build", f"{built.seconds:.3f} s"),
    ]


def _accuracies(method: str, tree: Tree) -> list[tuple[str, str]]:
    """As in the paper: on all products, and on a random third after training on the others."""
    classes, everything = popularity_classes(tree.weights), tree.catalogue.everything()
    trials = [("training accuracy", tree, everything)]
    held_out, known = np.split(
        np.random.default_rng(0).permutation(everything), [len(classes) // 3]
    )
    if len(held_out):
        partial = METHODS[method](tree.catalogue, tree.weights, known)
        trials.append(("held-out accuracy", partial, held_out))
    return [
        (
            name,
            f"{np.mean(predicted(model, rows) == classes[rows]):.1%} (majority baseline "
            f"{np.mean(classes[rows] == major(classes[model.root.rows])):.1%})",
        )
        for name, model, rows in trials
    ]
