"""A persona's lists of hits: ranking one, recalling it and learning from it, each a transaction."""

import secrets
from collections.abc import Sequence
from datetime import datetime

import sqlalchemy as sa

from agents.learning import store
from agents.learning.features import features
from agents.learning.ranking import new_reactions, rank
from agents.learning.temperatures import Temperatures
from behaviours.errors import Refused
from behaviours.sourcing import Delivery
from ontology.shopping import Feedback, Noted, Recall, Results, Search

LEARNER = "temperature"


def compile_list(
    db: sa.Connection, search: Search, deliveries: Sequence[Delivery], now: datetime
) -> Results:
    learner = Temperatures(store.profile(db, search.persona, LEARNER))
    offers = {delivery.report.name: delivery.offers for delivery in deliveries}
    results = Results(
        id=secrets.token_hex(8),
        wish=search.wish,
        searched_at=now,
        hits=rank(offers, search.wish.words, learner, now),
        shops=tuple(delivery.report for delivery in deliveries),
    )
    store.save_list(db, search.persona, results)
    return results


def recall(db: sa.Connection, asked: Recall) -> Results:
    results = _shown(db, asked.persona, asked.search)
    earlier = store.reactions_to(db, results.id)
    kept = tuple(hit for index, hit in enumerate(results.hits) if (index, "remove") not in earlier)
    return results.model_copy(update={"hits": kept})


def learn(db: sa.Connection, feedback: Feedback) -> Noted:
    results = _shown(db, feedback.persona, feedback.search)
    for number in feedback.hits:
        if not 1 <= number <= len(results.hits):
            raise Refused(
                "not-found", f"there is no hit {number}: the list has {len(results.hits)}"
            )
    indexes = [number - 1 for number in dict.fromkeys(feedback.hits)]
    if reactions := new_reactions(indexes, feedback.action, store.reactions_to(db, results.id)):
        learner = Temperatures(store.profile(db, feedback.persona, LEARNER))
        offers = [hit.offer for hit in results.hits]
        learner.learn(features(offers, results.wish.words, results.searched_at), reactions)
        store.save_profile(db, feedback.persona, LEARNER, learner.state())
        store.add_reactions(db, results.id, reactions)
    return Noted(hits=tuple(results.hits[index] for index in indexes))


def _shown(db: sa.Connection, persona: str, id_: str) -> Results:
    results = store.shown_list(db, persona, id_)
    if results is None:
        raise Refused("not-found", f"no such search; only the latest {store.LISTS_KEPT} are kept")
    return results
