"""A persona's lists of hits: ranking one, recalling it and explaining it, each a transaction."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

import sqlalchemy as sa

from agents.learning import store
from agents.learning.comparing.exchange import Exchange
from agents.learning.grounds import basis_of, grounds
from agents.learning.profiles import Profiles
from agents.learning.ranking import described, rank
from behaviours.errors import Refused
from behaviours.sourcing import Delivery
from ontology.names import Names
from ontology.offers import Offer
from ontology.shopping import Hit, Recall, Results, Search
from ontology.sourcing import Wish
from ontology.taste import Explain, Explanation


def compile_list(
    db: sa.Connection,
    profiles: Profiles,
    search: Search,
    deliveries: Sequence[Delivery],
    exchange: Exchange,
    now: datetime,
) -> Results:
    """Ranks and keeps the list. Separate hits are left out of both."""
    learner = profiles.of(db, search.persona)
    rules = [rule for rule in store.rules_of(db, search.persona) if rule.stance == "prefer"]
    offers = {d.report.name: d.offers for d in deliveries if not d.report.separate}
    results = Results(
        id=secrets.token_hex(8),
        wish=search.wish,
        searched_at=now,
        hits=rank(offers, search.wish, learner, exchange, now, Names.under("prefer", rules)),
        shops=tuple(delivery.report for delivery in deliveries),
        conversion=exchange.conversion(search.wish, (o for d in deliveries for o in d.offers)),
    )
    basis = basis_of(profiles.learner, learner, rules)
    store.save_list(db, search.persona, results, basis)
    return results


def limited(delivery: Delivery, wish: Wish, exchange: Exchange) -> Delivery:
    return _keeping(delivery, (o for o in delivery.offers if exchange.within(wish, o)))


def unblocked(deliveries: Iterable[Delivery], blocked: Names) -> list[Delivery]:
    return [
        _keeping(delivery, (o for o in delivery.offers if not blocked.has_brand(o)))
        for delivery in deliveries
        if delivery.report.name not in blocked.shops
    ]


def _keeping(delivery: Delivery, kept: Iterable[Offer]) -> Delivery:
    offers = tuple(kept)
    status = "no-hits" if delivery.report.status == "ok" and not offers else delivery.report.status
    report = delivery.report.model_copy(update={"hits": len(offers), "status": status})
    return replace(delivery, report=report, offers=offers)


def recall(db: sa.Connection, asked: Recall) -> Results:
    results = shown(db, asked.persona, asked.search)
    earlier = store.reactions_to(db, results.id)
    kept = tuple(hit for index, hit in enumerate(results.hits) if (index, "remove") not in earlier)
    return results.model_copy(update={"hits": kept})


def explain(db: sa.Connection, asked: Explain, separate: Sequence[Hit]) -> Explanation:
    """By the weights that ranked the list, not by what has been learned since."""
    results = shown(db, asked.persona, asked.search)
    (hit,) = numbered(results, separate, [asked.hit])
    if hit.separate:
        return Explanation(hit=hit, grounds=())
    if (basis := store.basis_of(db, results.id)) is None:
        raise Refused("not-found", "the profile that ranked this list was reset; search again")
    hits, index = described(basis["learner"], results), results.hits.index(hit)
    return Explanation(
        hit=hit,
        grounds=grounds(basis, results.hits, hits, index, len(hits)),
        behind=tuple(
            ground
            for ground in (grounds(basis, results.hits, hits, index, index) if index else ())
            if ground.effect < 0
        ),
    )


def numbered(results: Results, separate: Sequence[Hit], numbers: Sequence[int]) -> tuple[Hit, ...]:
    hits = {hit.id: hit for hit in (*results.hits, *separate)}
    for number in numbers:
        if number not in hits:
            raise Refused("not-found", _missing(number, results, len(hits)))
    return tuple(hits[number] for number in dict.fromkeys(numbers))


def _missing(number: int, results: Results, known: int) -> str:
    if 0 < number - len(results.hits) <= sum(shop.hits for shop in results.shops if shop.separate):
        return f"hit {number} is no longer held, as its shop's terms ask; search again"
    return f"there is no hit {number}: the list has {known}"


def shown(db: sa.Connection, persona: str, id_: str) -> Results:
    results = store.shown_list(db, persona, id_)
    if results is None:
        raise Refused("not-found", f"no such search; only the latest {store.LISTS_KEPT} are kept")
    return results
