"""Merges the shops' hits into one list, and turns feedback on it into reactions."""

from bisect import bisect
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import count

from agents.learning.comparing.exchange import Exchange, as_compared, unit_price
from agents.learning.comparing.grouping import groups
from agents.learning.features import features, paper_features
from agents.learning.learner import Features, Learner, Reaction, skipped
from agents.learning.rules import PREFERENCE
from agents.learning.taste import Taste
from ontology.names import Names
from ontology.offers import Offer
from ontology.shopping import Feedback, Hit, Results
from ontology.sourcing import Wish
from ontology.taste import LearnerName

MAX_HITS = 1000
# How many hits past a removed one the shopper is taken to have seen.
READ_AHEAD = 2


def rank(
    offers: Mapping[str, Sequence[Offer]],
    wish: Wish,
    learner: Learner,
    exchange: Exchange,
    now: datetime,
    preferred: Names,
) -> tuple[Hit, ...]:
    """Best first. Equal scores go by each shop's own order, in turns, so no shop is favoured."""
    found = sorted(
        ((place, shop, offer) for shop in offers for place, offer in enumerate(offers[shop])),
        key=lambda item: item[0],
    )[:MAX_HITS]
    converted = [exchange.converted(offer) for _, _, offer in found]
    compared = [
        (shop, as_compared(offer, price))
        for (_, shop, offer), price in zip(found, converted, strict=True)
    ]
    kind: LearnerName = "taste" if isinstance(learner, Taste) else "temperature"
    learned = learner.scores(_features(kind, compared, wish, now))
    scores = [
        s + PREFERENCE * preferred.count(*of) for s, of in zip(learned, compared, strict=True)
    ]
    # Hits that are known to meet the price limit go before those that could not be checked.
    unchecked = [exchange.unlimited(wish, offer.currency) for _, _, offer in found]
    order = sorted(range(len(found)), key=lambda index: (unchecked[index], -scores[index]))
    labels = groups(compared)
    return tuple(
        Hit(
            id=number,
            group=group,
            shop=found[index][1],
            offer=found[index][2],
            converted=converted[index],
            unit_price=unit_price(found[index][2]),
        )
        for index, (number, group) in zip(order, _numbered([labels[i] for i in order]), strict=True)
    )


def described(learner: LearnerName, results: Results) -> list[Features]:
    """The features by which this list was ranked."""
    compared = [(hit.shop, as_compared(hit.offer, hit.converted)) for hit in results.hits]
    return _features(learner, compared, results.wish, results.searched_at)


def _features(
    learner: LearnerName, compared: Sequence[tuple[str, Offer]], wish: Wish, now: datetime
) -> list[Features]:
    offers = [offer for _, offer in compared]
    if learner == "temperature":
        return paper_features(offers, wish.words, now)
    return features(offers, wish.words, now, [shop for shop, _ in compared])


def _numbered(labels: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Each hit's id and group, such that a list that shows each product once counts 1, 2, 3."""
    products = {label: number for number, label in enumerate(dict.fromkeys(labels), 1)}
    others, met = count(len(products) + 1), set()
    for label in labels:
        yield next(others) if label in met else products[label], products[label]
        met.add(label)


def new_reactions(
    hits: Sequence[Hit], feedback: Feedback, earlier: Collection[tuple[int, Reaction]]
) -> dict[int, Reaction]:
    """What this feedback adds, by place. A repeat adds nothing, and a hit is ignored only once."""
    meant, verdict = set(feedback.hits), feedback.action
    chosen = [index for index, hit in enumerate(hits) if hit.id in meant]
    reactions: dict[int, Reaction] = {}
    if chosen and verdict != "remove":
        # To want one offer of a product is not to spurn its others.
        liked = [*chosen, *(index for index, kind in earlier if kind in ("buy", "browse"))]
        wanted = {hits[index].group for index in liked}
        spared = {index for index, _ in earlier}
        spared |= {index for index, hit in enumerate(hits) if hit.group in wanted}
        if feedback.folded_to is not None:  # what was never on the screen was not passed over
            last = min(feedback.folded_to, max(hits[index].group for index in chosen))
            spared |= {index for index, hit in enumerate(hits) if hit.id > last}
        reactions = skipped(max(chosen), spared)
    return reactions | {index: verdict for index in chosen if (index, verdict) not in earlier}


def in_view(
    hits: Sequence[Hit], feedback: Feedback, earlier: Collection[tuple[int, Reaction]]
) -> list[int]:
    """The places of the hits meant and of their rivals: not those folded away or judged alike."""
    meant, removing = set(feedback.hits), feedback.action == "remove"
    settled = ("remove",) if removing else ("remove", "buy", "browse")
    out = {index for index, kind in earlier if kind in settled}
    if feedback.folded_to is not None:
        out |= {index for index, hit in enumerate(hits) if hit.id != hit.group}
        unseen = {index for index, hit in enumerate(hits) if hit.id > feedback.folded_to}
        kept = {index for index, hit in enumerate(hits) if hit.id not in meant} - out - unseen
        # Who clears the screen has kept nothing to compare with, so what follows stands in.
        out |= unseen if kept else set()
    chosen = [index for index, hit in enumerate(hits) if hit.id in meant]
    rivals = [index for index, hit in enumerate(hits) if hit.id not in meant and index not in out]
    if removing and chosen:
        # Hits far below were not looked at. They are the dearer ones, so to count them as kept
        # would read any removal near the top as a wish to pay more.
        rivals = rivals[: bisect(rivals, chosen[-1]) + max(len(chosen), READ_AHEAD)]
    return sorted(chosen + rivals)
