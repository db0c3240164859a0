"""Describes a list of offers to a learner: fully for `taste`, and as the paper does."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from itertools import filterfalse
from math import hypot, log1p, nan
from statistics import fmean, median, pstdev

import numpy as np

from agents.learning.learner import Features
from agents.learning.taste.beliefs import PRICE, TITLE, Array
from agents.learning.taste.relevance import accessory_cues, matches, plain_lines
from ontology.offers import Offer

MAX_ATTRIBUTES = 24
_LEAST_SPREAD = 0.15  # of log prices: a few cents are no difference, however alike the rest are
_CLOSING_HOURS = 1
_Described = dict[str, float | str | list[str]]


def features(
    offers: Sequence[Offer],
    words: str,
    now: datetime,
    shops: Sequence[str] | None = None,
) -> list[Features]:
    """The features for `taste`. They do not depend on the order of the offers.

    A price is compared only with those in its currency, so convert them first where possible.
    """
    if not offers:
        return []
    query, *lines = plain_lines([words, *(offer.title for offer in offers)])
    titles = [line.split() for line in lines]
    match = matches(query.split(), lines)
    cues = np.array(accessory_cues(query.split(), titles))
    levels, accessories = _standings(offers, match, cues)
    described: list[Features] = []
    for offer, shop, title, fit, level, accessory in zip(
        offers,
        shops or [""] * len(offers),
        titles,
        match.tolist(),
        levels.tolist(),
        accessories.tolist(),
        strict=True,
    ):
        counted = _counted_elsewhere(query, offer.brand).__contains__
        hit: _Described = {TITLE: [*filterfalse(counted, title)], "match": fit}
        if shop:
            hit["shop"] = shop
        if accessory:
            hit["accessory"] = accessory
        _add_stated(hit, offer)
        _add_price(hit, offer, level)
        if offer.bids is not None or offer.ends_at:
            _add_auction(hit, offer, now)
        described.append(hit)
    return described


@lru_cache(maxsize=1024)
def _counted_elsewhere(query: str, brand: str | None) -> frozenset[str]:
    """The words of a title that the match and the brand stand for already."""
    return frozenset(f"{query} {plain_lines([brand or ''])[0]}".split())


def _add_stated(hit: _Described, offer: Offer) -> None:
    if offer.brand:
        hit["brand"] = offer.brand.casefold()
    if offer.condition:
        hit["condition"] = offer.condition
    if offer.availability == "out_of_stock":
        hit["sold out"] = 1.0
    if offer.attributes:
        # The prefix keeps a shop from stating a feature of ours, such as the match.
        for name, text in list(offer.attributes.items())[:MAX_ATTRIBUTES]:
            is_number = len(text) < 10 and text.replace(".", "", 1).isdecimal()
            hit[f"listed {name.casefold()[:40]}"] = float(text) if is_number else text.casefold()


def _add_price(hit: _Described, offer: Offer, level: float) -> None:
    if level != level:
        hit["no price"] = 1.0
        return
    hit[PRICE] = level
    price = offer.price or 0
    if offer.shipping:
        hit["shipping"] = float(offer.shipping / (price + offer.shipping))
    if offer.was_price and offer.was_price > price:
        hit["discount"] = 1 - float(price / offer.was_price)


def _add_auction(hit: _Described, offer: Offer, now: datetime) -> None:
    hours = max((offer.ends_at - now).total_seconds() / 3600, 0) if offer.ends_at else None
    if hours is not None:
        hit["time left"] = min(log1p(hours) - log1p(24), 2) / 2
    if offer.bids is not None:
        hit["auction"] = 1.0
        hit["bids"] = log1p(offer.bids) / 2
        # A low bid is no low price while there is time to outbid it.
        if isinstance(level := hit.get(PRICE), float) and (hours is None or hours > _CLOSING_HOURS):
            hit[PRICE] = max(level, 0.0)


def _standings(offers: Sequence[Offer], match: Array, cues: Array) -> tuple[Array, Array]:
    """How dear each offer is beside the things asked for, and how surely it is an accessory."""
    currencies = np.array([offer.currency or "?" for offer in offers])
    prices = _totals(offers, currencies)
    logs = np.log(prices)
    fixed = np.array([offer.bids is None for offer in offers])
    levels, accessories = np.full(len(offers), nan), cues / 2
    for currency in set(currencies[prices > 0].tolist()):
        group = peers = (currencies == currency) & (prices > 0)
        for better in (cues == 0, match >= match.max() - 0.25, fixed):
            peers = peers & better if (peers & better).any() else peers
        usual = np.sort(logs[peers])
        gaps = logs[group] - (usual[len(usual) // 2] + usual[(len(usual) - 1) // 2]) / 2
        levels[group] = 2 * np.tanh(gaps / max(usual.std(), _LEAST_SPREAD) / 2)
        if not cues[peers].any():
            # Words such as "case" also describe the thing itself; the price tells which is meant.
            worded = np.clip(cues[group] * -gaps / 0.7 + (cues[group] > 1) / 2, 0, 1)
            far_too_cheap = np.clip(-gaps - 2, 0, 0.7) * fixed[group]
            accessories[group] = np.maximum(worded, far_too_cheap)
    # An accessory is not cheap, but something else.
    return np.where(levels < 0, levels * (1 - accessories), levels), accessories


def _totals(offers: Sequence[Offer], currencies: Array) -> Array:
    """Unstated shipping counts as what is usual in the list, or silence would favour a shop."""
    prices = np.array([float(offer.price or nan) for offer in offers])
    shipping = np.array([nan if o.shipping is None else float(o.shipping) for o in offers])
    stated = (shipping == shipping) & (prices == prices)
    for currency in set(currencies[stated].tolist()):
        group = currencies == currency
        known = np.flatnonzero(group & stated)
        # Dear goods often ship free, so the cheaper and the dearer half each have their own.
        halves = np.array_split(
            known[np.lexsort((shipping[known], prices[known]))], min(len(known), 2)
        )
        levels, usual = (
            [median(of[half].tolist()) for half in halves] for of in (prices, shipping)
        )
        silent = prices[group & ~stated]
        shipping[group & ~stated] = np.minimum(np.interp(silent, levels, usual), silent)
    totals: Array = prices + np.nan_to_num(shipping)
    return totals


def paper_features(offers: Sequence[Offer], words: str, now: datetime) -> list[Features]:
    """The four features of IntelliShopper, for the temperatures."""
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
        if offer.total is not None:
            groups[offer.currency].append(float(offer.total))
    scales = {currency: (fmean(group), pstdev(group)) for currency, group in groups.items()}

    def score(offer: Offer) -> float | None:
        if offer.total is None:
            return None
        mean, deviation = scales[offer.currency]
        return (float(offer.total) - mean) / deviation if deviation else 0.0

    return [score(offer) for offer in offers]
