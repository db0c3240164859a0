"""A persona's lists of hits: ranking one, recalling it and learning from it, each a transaction."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

import sqlalchemy as sa

from agents.learning import store
from agents.learning.comparing.exchange import Exchange, as_compared
from agents.learning.features import features
from agents.learning.ranking import new_reactions, rank
from agents.learning.temperatures import Temperatures
from behaviours.errors import Refused
from behaviours.sourcing import Delivery
from ontology.shopping import Feedback, Hit, Noted, Recall, Results, Search
from ontology.sourcing import Wish

LEARNER = "temperature"


def compile_list(
    db: sa.Connection,
    search: Search,
    deliveries: Sequence[Delivery],
    exchange: Exchange,
    now: datetime,
) -> Results:
    """Ranks and keeps the list. Separate hits are left out of both."""
    learner = Temperatures(store.profile(db, search.persona, LEARNER))
    offers = {d.report.name: d.offers for d in deliveries if not d.report.separate}
    results = Results(
        id=secrets.token_hex(8),
        wish=search.wish,
        searched_at=now,
        hits=rank(offers, search.wish, learner, exchange, now),
        shops=tuple(delivery.report for delivery in deliveries),
        conversion=exchange.conversion(search.wish, (o for d in deliveries for o in d.offers)),
    )
    store.save_list(db, search.persona, results)
    return results


def limited(delivery: Delivery, wish: Wish, exchange: Exchange) -> Delivery:
    offers = tuple(offer for offer in delivery.offers if exchange.within(wish, offer))
    status = "no-hits" if delivery.report.status == "ok" and not offers else delivery.report.status
    report = delivery.report.model_copy(update={"hits": len(offers), "status": status})
    return replace(delivery, report=report, offers=offers)


def recall(db: sa.Connection, asked: Recall) -> Results:
    results = _shown(db, asked.persona, asked.search)
    earlier = store.reactions_to(db, results.id)
    kept = tuple(hit for index, hit in enumerate(results.hits) if (index, "remove") not in earlier)
    return results.model_copy(update={"hits": kept})


def learn(db: sa.Connection, feedback: Feedback, separate: Sequence[Hit]) -> Noted:
    results = _shown(db, feedback.persona, feedback.search)
    hits = {hit.id: hit for hit in (*results.hits, *separate)}
    for number in feedback.hits:
        if number not in hits:
            raise Refused("not-found", _missing(number, results, len(hits)))
    if reactions := new_reactions(results.hits, feedback, store.reactions_to(db, results.id)):
        learner = Temperatures(store.profile(db, feedback.persona, LEARNER))
        offers = [as_compared(hit.offer, hit.converted) for hit in results.hits]
        learner.learn(features(offers, results.wish.words, results.searched_at), reactions)
        store.save_profile(db, feedback.persona, LEARNER, learner.state())
        store.add_reactions(db, results.id, reactions)
    return Noted(hits=tuple(hits[number] for number in dict.fromkeys(feedback.hits)))


def _missing(number: int, results: Results, known: int) -> str:
    if 0 < number - len(results.hits) <= sum(shop.hits for shop in results.shops if shop.separate):
        return f"hit {number} is no longer held, as its shop's terms ask; search again"
    return f"there is no hit {number}: the list has {known}"


def _shown(db: sa.Connection, persona: str, id_: str) -> Results:
    results = store.shown_list(db, persona, id_)
    if results is None:
        raise Refused("not-found", f"no such search; only the latest {store.LISTS_KEPT} are kept")
    return results
