"""Merges the shops' hits into one list, and turns feedback on it into reactions."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from agents.learning.features import features
from agents.learning.learner import Learner, Reaction, skipped
from ontology.offers import Offer
from ontology.shopping import Hit, Verdict

MAX_HITS = 1000


def rank(
    offers: Mapping[str, Sequence[Offer]], words: str, learner: Learner, now: datetime
) -> tuple[Hit, ...]:
    """Best first. Equal scores go by each shop's own order, in turns, so no shop is favoured."""
    found = sorted(
        ((place, shop, offer) for shop in offers for place, offer in enumerate(offers[shop])),
        key=lambda item: item[0],
    )[:MAX_HITS]
    scores = learner.scores(features([offer for _, _, offer in found], words, now))
    order = sorted(range(len(found)), key=lambda index: -scores[index])
    return tuple(
        Hit(id=number, shop=found[index][1], offer=found[index][2])
        for number, index in enumerate(order, 1)
    )


def new_reactions(
    indexes: Collection[int], verdict: Verdict, earlier: Collection[tuple[int, Reaction]]
) -> dict[int, Reaction]:
    """What this feedback adds. A repeat adds nothing, and a hit is ignored once per list."""
    reactions: dict[int, Reaction] = {}
    if verdict != "remove":
        reactions = skipped(max(indexes), {index for index, _ in earlier} | set(indexes))
    return reactions | {index: verdict for index in indexes if (index, verdict) not in earlier}
