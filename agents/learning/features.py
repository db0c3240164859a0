"""The features of the IntelliShopper paper: price, bids, time left and likeness to the query."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from math import hypot
from statistics import fmean, pstdev

from agents.learning.learner import Features
from ontology.offers import Offer


def features(offers: Sequence[Offer], words: str, now: datetime) -> list[Features]:
    query = terms(words)
    described: list[Features] = []
    for offer, price in zip(offers, _relative_prices(offers), strict=True):
        known = {
            "price": price,
            "bids": offer.bids,
            "time left": (offer.ends_at - now).total_seconds() if offer.ends_at else None,
            "similarity": cosine(query, terms(f"{offer.title} {offer.description or ''}")),
        }
        described.append({name: value for name, value in known.items() if value is not None})
    return described


def terms(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text.casefold()))


def cosine(one: Counter[str], other: Counter[str]) -> float:
    shared = sum(count * other[term] for term, count in one.items())
    return shared and shared / (hypot(*one.values()) * hypot(*other.values()))


def _relative_prices(offers: Sequence[Offer]) -> list[float | None]:
    """Each price as a standard score among those in its currency: 500 yen is not dear."""
    groups: dict[str | None, list[float]] = defaultdict(list)
    for offer in offers:
        if offer.price is not None:
            groups[offer.currency].append(float(offer.price))
    scales = {currency: (fmean(group), pstdev(group)) for currency, group in groups.items()}

    def score(offer: Offer) -> float | None:
        if offer.price is None:
            return None
        mean, deviation = scales[offer.currency]
        return (float(offer.price) - mean) / deviation if deviation else 0.0

    return [score(offer) for offer in offers]
