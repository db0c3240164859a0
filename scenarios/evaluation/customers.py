"""Simulated customers: how much each wants every product of a catalogue."""

import numpy as np

from agents.catalogue.products.attributes import Weights
from agents.catalogue.products.catalogue import Catalogue


def zipf(catalogue: Catalogue, random: np.random.Generator) -> Weights:
    """A few favourites, which have nothing in common."""
    weights = 1 / (1.0 + random.permutation(len(catalogue)))
    return weights / float(weights.sum())


def by_attributes(catalogue: Catalogue, random: np.random.Generator) -> Weights:
    """A liking for some values of three attributes, and a little chance."""
    utility = random.normal(0, 0.5, len(catalogue))
    for index in random.permutation(len(catalogue.attributes))[:3]:
        attribute = catalogue.attributes[index]
        if attribute.texts:
            utility += random.normal(0, 1.2, attribute.missing + 1)[attribute.codes]
        else:
            utility -= (
                5 * np.abs(attribute.codes - random.choice(attribute.codes)) / attribute.missing
            )
    return np.asarray(np.exp(utility) / np.exp(utility).sum())
