"""A tree follows from its recipe alone, so that is what is stored and what a dialogue pins."""

import json
from dataclasses import dataclass

import numpy as np

from agents.catalogue.products.catalogue import Catalogue
from agents.catalogue.products.reading import catalogue_of
from agents.catalogue.trees import popularity
from agents.catalogue.trees.classes import with_newcomers
from agents.catalogue.trees.paper import paper_tree
from agents.catalogue.trees.pmml_import import from_pmml
from agents.catalogue.trees.shortest import shortest_tree
from agents.catalogue.trees.tree import Tree
from agents.runtime.tables import Table

# The method for the hits of a search, which come ranked and have no logs.
BY_RANK = "rank"


@dataclass(frozen=True)
class Recipe:
    edition: str  # the id of the catalogue's stored text
    method: str
    scores: str = "{}"  # JSON
    document: str | None = None  # the id of an imported PMML text


@dataclass(frozen=True)
class Edition:
    catalogue: Catalogue
    # The keys of the products that the edition before did not have.
    new: list[str]


def edition_text(table: Table, earlier: Edition | None = None) -> tuple[str, int]:
    """The text to store, and the number of products. Raises `BadTable` if it is no catalogue."""
    catalogue = catalogue_of(table)
    new = [key for key in catalogue.keys if key not in earlier.catalogue.rows] if earlier else []
    return json.dumps({"table": vars(table), "new": new}), len(catalogue)


def read_edition(text: str) -> Edition:
    stored = json.loads(text)
    catalogue = catalogue_of(Table(**stored["table"]))
    _ = catalogue.names, catalogue.rows  # worked out here, so that no turn waits for them
    return Edition(catalogue, stored["new"])


def tree_from(recipe: Recipe, edition: Edition, document: str | None) -> Tree:
    catalogue = edition.catalogue
    if recipe.method == BY_RANK:
        weights = 1 / (5.0 + catalogue.everything())
        return shortest_tree(catalogue, weights / weights.sum())
    counts = popularity.dense(catalogue, json.loads(recipe.scores))
    if document is not None:
        return from_pmml(document, catalogue, popularity.estimated(catalogue, counts))
    if recipe.method == "shortest":
        return shortest_tree(catalogue, popularity.estimated(catalogue, counts))
    weights = popularity.normalised(counts)
    new = np.array([row for key in edition.new if not counts[row := catalogue.rows[key]]], np.intp)
    if 0 < len(new) < len(catalogue):
        known = np.setdiff1d(catalogue.everything(), new)
        weights = with_newcomers(paper_tree(catalogue, weights, known), new)
    return paper_tree(catalogue, weights)
