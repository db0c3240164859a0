"""Adding, editing and removing a persona's watches, each a transaction."""

import hashlib
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

import sqlalchemy as sa
from yarl import URL

from agents.monitor import outages, tracking
from agents.monitor.history import changes_only
from agents.monitor.rules import Standing, judge
from agents.monitor.schedule import next_check
from agents.monitor.store import add_points, choices, sources, terms_of, tracks, watches
from agents.monitor.views import candidates_of, owned
from agents.runtime.database import upsert
from behaviours.errors import Refused
from behaviours.sourcing import may_serve
from ontology.links import same_page, untracked
from ontology.management import Service
from ontology.offers import Offer
from ontology.sourcing import Wish
from ontology.watching import (
    AddWatches,
    EditWatch,
    PastPrices,
    PickPrice,
    RemoveWatch,
    Terms,
    WatchesAdded,
    WatchPlan,
)

# Watches that are added one after another then share their first check's messages.
FIRST_CHECK = timedelta(seconds=1)
_PAUSED, _FOREVER = datetime(2000, 1, 1, tzinfo=UTC), datetime(9999, 1, 1, tzinfo=UTC)


def add(db: sa.Connection, asked: AddWatches, every: timedelta, now: datetime) -> WatchesAdded:
    ids, created = zip(*(_add(db, asked, plan, every, now) for plan in asked.plans), strict=True)
    return WatchesAdded(ids=ids, created=created)


def edit(db: sa.Connection, asked: EditWatch, every: timedelta, now: datetime) -> None:
    old = terms_of(owned(db, asked.persona, asked.watch).terms)
    changes = dict.fromkeys(asked.clear) | asked.terms.model_dump(exclude_none=True)
    terms = old.model_copy(update=changes)
    db.execute(watches.update().filter_by(id=asked.watch).values(_stored(terms, every)))
    if (terms.below, terms.currency) != (old.below, old.currency):
        _retarget(db, asked.watch, terms, now)
    elif terms.every != old.every:
        for source in db.execute(sources.select().filter_by(watch=asked.watch)).all():
            if source.read_at:
                due_at = next_check(source.target, terms.every or every, now)
                db.execute(sources.update().filter_by(id=source.id).values(due_at=due_at))


def remove(db: sa.Connection, asked: RemoveWatch) -> None:
    db.execute(watches.delete().filter_by(id=owned(db, asked.persona, asked.watch).id))
    outages.forget_deserted(db)


def pick(db: sa.Connection, asked: PickPrice, now: datetime) -> None:
    own = sources.select().filter_by(watch=owned(db, asked.persona, asked.watch).id)
    source = db.execute(own.where(sources.c.candidates.is_not(None)).order_by("id")).first()
    if source is None:
        raise Refused("conflict", f"watch {asked.watch} has no question about its price")
    candidates = candidates_of(source)
    if not 1 <= asked.candidate <= len(candidates):
        raise Refused("invalid", f"pick a price from 1 to {len(candidates)}")
    locator = candidates[asked.candidate - 1].locator
    upsert(db, choices, {"persona": asked.persona, "shop": source.shop, "locator": locator})
    # Pages that are read well already keep their way: another price would pass for a change.
    unsure = sources.update().where(
        sources.c.watch.in_(sa.select(watches.c.id).filter_by(persona=asked.persona)),
        sources.c.shop == source.shop,
        sources.c.candidates.is_not(None) | sources.c.read_at.is_(None),
    )
    afresh = dict.fromkeys(("stamp", "candidates", "problem", "outage"))
    db.execute(unsure.values(choice=locator, due_at=now + FIRST_CHECK, failures=0, **afresh))
    outages.forget_deserted(db)


def any_search(db: sa.Connection) -> bool:
    return bool(db.scalar(sa.select(sa.exists().where(watches.c.wish.is_not(None)))))


def cover_shops(db: sa.Connection, shops: Mapping[str, Service], now: datetime) -> None:
    """Gives each search a source at each shop. A shop that is added later has its own baseline."""
    searches = watches.c.wish.is_not(None) & (watches.c.runs_until > now)
    pairs = sa.select(sources.c.watch, sources.c.shop).join(watches).where(searches)
    covered = set(map(tuple, db.execute(pairs)))
    for watch in db.execute(watches.select().where(searches)).all():
        limit = terms_of(watch.terms).model_dump(include={"below", "currency"})
        wish = Wish.model_validate_json(watch.wish).model_copy(update=limit)
        for shop, service in shops.items():
            if (watch.id, shop) not in covered and may_serve(service, wish):
                row = {"watch": watch.id, "shop": shop, "target": wish.model_dump_json()}
                db.execute(sources.insert(), row | {"added_at": now, "due_at": now})


def _add(
    db: sa.Connection, asked: AddWatches, plan: WatchPlan, every: timedelta, now: datetime
) -> tuple[int, bool]:
    persona = asked.persona
    pages, terms, wish = dict(map(_page, plan.urls)), plan.terms, plan.wish
    if wish:
        if terms.below is None:
            terms = terms.model_copy(update={"below": wish.below, "currency": wish.currency})
        wish = wish.model_copy(update={"below": None, "currency": None})
    what = wish.model_dump_json().casefold() if wish else " ".join(sorted(map(same_page, pages)))
    key = {"persona": persona, "subject": hashlib.sha256(what.encode()).hexdigest()[:32]}
    if known := db.execute(watches.select().filter_by(**key)).first():
        ended = (until := terms_of(known.terms).until) and until <= now
        again = EditWatch(
            persona=persona, watch=known.id, terms=terms, clear=("until",) if ended else ()
        )
        if not asked.keep_existing:
            edit(db, again, every, now)
        return known.id, False
    row = key | {"wish": wish and wish.model_dump_json()} | _stored(terms, every)
    watch = db.execute(watches.insert().returning(watches.c.id), row).scalar_one()
    for url, shop in pages.items():
        choice = db.scalar(sa.select(choices.c.locator).filter_by(persona=persona, shop=shop))
        source = {"watch": watch, "shop": shop, "target": url, "choice": choice}
        db.execute(sources.insert(), source | {"added_at": now, "due_at": now + FIRST_CHECK})
    for (url, shop), past in {_page(past.url): past for past in plan.histories}.items():
        if wish or url in pages:
            where = (past.shop or shop, past.url) if wish else (shop, url)
            _adopt_history(db, watch, *where, past, terms, now)
    return watch, True


def _page(address: str) -> tuple[str, str]:
    """The address in its one spelling, and its shop."""
    try:
        url = URL(untracked(address))
        if shop := url.host_port_subcomponent:
            return str(url.with_path(url.raw_path, encoded=True, keep_query=True)), shop
    except ValueError:
        pass
    raise Refused("invalid", f"{address[:100]} is not a valid web address")


def _stored(terms: Terms, every: timedelta) -> dict[str, Any]:
    currency = None if terms.below is None else terms.currency
    terms = terms.model_copy(update={"every": terms.every or every, "currency": currency})
    runs_until = _PAUSED if terms.paused else terms.until or _FOREVER
    return {"terms": terms.model_dump_json(exclude_none=True), "runs_until": runs_until}


def _retarget(db: sa.Connection, watch: int, terms: Terms, now: datetime) -> None:
    """A product is judged again at once. A search lets in other hits, so it starts afresh."""
    is_search = db.scalar(sa.select(watches.c.wish).filter_by(id=watch)) is not None
    for track in tracking.tracks_where(db, tracks.c.watch == watch).values():
        standing = track.standing.model_copy(update={"target_told": False})
        if terms.currency and terms.currency != (standing.currency or terms.currency):
            standing = Standing()
        stored = standing.model_dump_json(exclude_defaults=True)
        db.execute(tracks.update().filter_by(id=track.id).values(standing=stored))
    if is_search:
        db.execute(sources.delete().filter_by(watch=watch))
    else:
        db.execute(sources.update().filter_by(watch=watch).values(due_at=now + FIRST_CHECK))


def _adopt_history(
    db: sa.Connection,
    watch: int,
    shop: str,
    url: str,
    past: PastPrices,
    terms: Terms,
    now: datetime,
) -> None:
    """The first check compares with the last price, and does not repeat a target once reached."""
    points = changes_only(past.points)
    last = points[-1]
    offer = Offer(
        title=past.title or terms.title or url,
        url=url,
        price=last.price,
        currency=last.currency,
        availability="in_stock" if last.in_stock else "out_of_stock",
    )
    standing, _ = judge(Standing(), offer, terms, now, lambda: 0)
    standing = standing.model_copy(update={"assumed": last.currency is None})
    add_points(db, tracking.begin(db, watch, shop, offer, standing, now), *points)
