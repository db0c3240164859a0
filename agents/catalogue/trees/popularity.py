"""From logs to popularity. A score is the paper's C = a purchases + b selections + c listens."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import lgamma

import numpy as np

from agents.catalogue.products.attributes import Attribute, Rows, Weights
from agents.catalogue.products.catalogue import Catalogue

Scores = Mapping[str, float]  # by product key, in listens

FEWEST_NEIGHBOURS = 5
MOST_NEIGHBOURS = 20
# A customer with a smaller total is new, and the neighbours make up the difference.
SETTLED_SCORE = 20
# How far a customer's taste for an attribute may be from the catalogue's mix: far, to not at all.
_CONCENTRATIONS = (2, 8, 32, 128, 10**6)
_BELIEF = np.array([0.05, 0.1, 0.15, 0.2, 0.5])
_UNSEEN = 5  # listens held back for products that have had none
_BANDS = 5


def dense(catalogue: Catalogue, scores: Scores) -> Weights:
    counts = np.zeros(len(catalogue))
    for key in scores.keys() & catalogue.rows.keys() if scores else ():
        counts[catalogue.rows[key]] = scores[key]
    return counts


def normalised(counts: Weights) -> Weights:
    """The paper's popularity, with one listen spread over all products so that none is zero."""
    return (counts + 1 / len(counts)) / (float(counts.sum()) + 1)


def estimated(catalogue: Catalogue, counts: Weights) -> Weights:
    """Trusts a product's own count as far as products recur, and its attributes for the rest."""
    seen = np.flatnonzero(counts)
    prior = np.full(len(counts), 1 / len(counts))
    for attribute in catalogue.attributes if len(seen) else ():
        prior *= _lift(_bands(attribute), prior, seen)
        prior /= prior.sum()
    once = np.count_nonzero(counts[seen] <= 1)
    discount = (once + 1) / (once + 2 * (len(seen) - once) + 1.2)  # after Ney's absolute discount
    own = counts - discount * np.minimum(counts, 1)
    total = float(counts.sum()) + _UNSEEN
    return np.asarray((own + (total - own.sum()) * prior) / total)


def with_neighbours(catalogue: Catalogue, own: Scores, others: Sequence[Scores]) -> Scores:
    """Tops a new customer's scores up from the most similar of those who opted in."""
    lacking = SETTLED_SCORE - sum(own.values())
    others = [other for other in others if other.keys() & catalogue.rows.keys()]
    if lacking <= 0 or len(others) < FEWEST_NEIGHBOURS:
        return own
    if own:
        bands = [_bands(attribute) for attribute in catalogue.attributes]
        mine = _profile(dense(catalogue, own), bands)
        others.sort(key=lambda other: -mine @ _profile(dense(catalogue, other), bands))
        others = others[: min(max(FEWEST_NEIGHBOURS, len(others) // 4), MOST_NEIGHBOURS)]
    # A product that only one of them touched would give that one away.
    touched = Counter(key for other in others for key in other)
    scores = dict(own)
    for other in others:
        share = lacking / len(others) / sum(other.values())
        for key, score in other.items():
            if touched[key] > 1:
                scores[key] = scores.get(key, 0) + score * share
    return scores


def _bands(attribute: Attribute) -> Rows:
    """Words as they are, and numbers by fifths of the catalogue."""
    if attribute.texts or attribute.missing <= _BANDS:
        return attribute.codes
    sizes = np.bincount(attribute.codes)
    return np.asarray(((sizes.cumsum() - sizes) * _BANDS // sizes.sum())[attribute.codes])


def _lift(bands: Rows, prior: Weights, seen: Rows) -> Weights:
    """The posterior mean of a mixture of Dirichlets around `prior`, as a multiple of `prior`."""
    expected = np.bincount(bands, prior) + 1e-12
    observed = np.bincount(bands[seen], minlength=len(expected))
    evidence = np.array(
        [
            lgamma(c)
            - lgamma(c + len(seen))
            + sum(
                lgamma(c * expected[band] + observed[band]) - lgamma(c * expected[band])
                for band in np.flatnonzero(observed)
            )
            for c in _CONCENTRATIONS
        ]
    )
    belief = _BELIEF * np.exp(evidence - evidence.max())
    lifts = np.array([(observed / expected + c) / (len(seen) + c) for c in _CONCENTRATIONS])
    return np.asarray((belief @ lifts / belief.sum())[bands])


def _profile(counts: Weights, bands: Sequence[Rows]) -> Weights:
    profile = np.concatenate([counts, *(np.bincount(band, counts) for band in bands)])
    return np.asarray(profile / (np.linalg.norm(profile) or 1))
