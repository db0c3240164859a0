"""A persona's watches, waiting hits and price histories, as a door is shown them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter
from pydantic_core import from_json

from agents.monitor.history import appraise
from agents.monitor.naming import Naming
from agents.monitor.rules import in_stock, same_money
from agents.monitor.store import points_of, sources, terms_of, tracks, watches
from behaviours.errors import Refused
from ontology.offers import Offer
from ontology.product_pages import PriceCandidate
from ontology.shopping import Rank
from ontology.sourcing import Wish
from ontology.watching import (
    MAX_AT_ONCE,
    Histories,
    History,
    ListHistories,
    ListWatches,
    TakeNewHits,
    Watch,
    Watches,
)

Row = sa.Row[Any]
# A page of histories ends early at this many points, to stay far below a message's limit.
MAX_POINTS = 20_000
_CANDIDATES = TypeAdapter(tuple[PriceCandidate, ...])


def owned(db: sa.Connection, persona: str, watch: int) -> Row:
    row = db.execute(watches.select().filter_by(id=watch, persona=persona)).first()
    if row is None:
        raise Refused("not-found", f"you have no watch {watch}")
    return row


def candidates_of(source: Row) -> tuple[PriceCandidate, ...]:
    return _CANDIDATES.validate_json(source.candidates or "[]")


def listed(db: sa.Connection, asked: ListWatches, now: datetime, naming: Naming) -> Watches:
    own = watches.select().where(_theirs(db, asked.persona, asked.watch))
    if asked.containing:
        own = own.where(watches.c.id.in_(_containing(db, asked, asked.containing)))
    rows = db.execute(
        own.where(watches.c.id > asked.after).order_by("id").limit(asked.limit + 1)
    ).all()
    shown = rows[: asked.limit]
    ids, products = [row.id for row in shown], [row.id for row in shown if not row.wish]
    places, offers = defaultdict(list), defaultdict(list)
    for source in db.execute(sources.select().where(sources.c.watch.in_(ids)).order_by("id")):
        places[source.watch].append(source)
    for track in db.execute(tracks.select().where(tracks.c.watch.in_(products)).order_by("id")):
        offers[track.watch].append(Offer.model_validate_json(track.offer))
    waiting = sa.select(tracks.c.watch).where(tracks.c.watch.in_(ids), tracks.c.waiting)
    new_hits = Counter(db.scalars(waiting))
    return Watches(
        watches=tuple(
            _watch(r, places[r.id], offers[r.id], new_hits[r.id], now, naming) for r in shown
        ),
        more=len(rows) > asked.limit,
    )


def _containing(db: sa.Connection, asked: ListWatches, words: str) -> set[int]:
    """Enough for one page. Matched here, since SQL's LIKE would also match the JSON's keys."""
    of_product = (tracks.c.watch == watches.c.id) & watches.c.wish.is_(None)
    columns = sa.select(
        watches.c.id, watches.c.terms, watches.c.wish, sources.c.target, tracks.c.offer
    )
    joined = columns.select_from(watches).outerjoin(sources).outerjoin(tracks, of_product)
    own = joined.where(watches.c.persona == asked.persona, watches.c.id > asked.after)
    wanted, found = words.casefold().split(), set[int]()
    with db.execute(own.order_by(watches.c.id)) as rows:
        for id_, terms, wish, target, offer in rows:
            subject = from_json(wish)["words"] if wish else target
            title = from_json(offer)["title"] if offer else ""
            text = f"{terms_of(terms).title or ''} {subject} {title}".casefold()
            if all(word in text for word in wanted):
                found.add(id_)
            if len(found) > asked.limit:
                break
    return found


def waiting_hits(db: sa.Connection, asked: TakeNewHits) -> Rank:
    waiting = sa.select(tracks, watches.c.wish).join(watches).where(tracks.c.waiting)
    own = waiting.where(_theirs(db, asked.persona, asked.watch))
    rows = db.execute(own.order_by(tracks.c.watch, tracks.c.id).limit(MAX_AT_ONCE)).all()
    if not rows:
        raise Refused("not-found", "no new hits are waiting")
    offers: dict[str, tuple[Offer, ...]] = defaultdict(tuple)
    for row in rows:
        if row.watch == rows[0].watch:
            offers[row.shop] += (Offer.model_validate_json(row.offer),)
    return Rank(persona=asked.persona, wish=Wish.model_validate_json(rows[0].wish), offers=offers)


def mark_shown(db: sa.Connection, shown: Rank) -> None:
    """In every watch of the persona's that has them."""
    urls = [offer.url for offers in shown.offers.values() for offer in offers]
    own = tracks.c.watch.in_(sa.select(watches.c.id).filter_by(persona=shown.persona))
    db.execute(tracks.update().where(own, tracks.c.url.in_(urls)).values(waiting=False))


def histories(db: sa.Connection, asked: ListHistories, now: datetime, naming: Naming) -> Histories:
    own = sa.select(tracks).join(watches).where(_theirs(db, asked.persona, asked.watch))
    page = own.where(tracks.c.id > asked.after).order_by(tracks.c.id).limit(asked.limit + 1)
    rows, found, size = db.execute(page).all(), [], 0
    for row in rows[: asked.limit]:
        points = points_of(db, row.id)
        found.append(
            History(
                id=row.id,
                watch=row.watch,
                shop=naming.of(row.shop),
                offer=Offer.model_validate_json(row.offer),
                points=tuple(points),
                appraisal=appraise(points, now),
            )
        )
        if (size := size + len(points)) > MAX_POINTS:
            break
    return Histories(histories=tuple(found), more=len(rows) > len(found))


def _theirs(db: sa.Connection, persona: str, watch: int | None) -> sa.ColumnElement[bool]:
    if watch is None:
        return watches.c.persona == persona
    return watches.c.id == int(owned(db, persona, watch).id)


def _watch(
    row: Row,
    places: Sequence[Row],
    offers: Sequence[Offer],
    new_hits: int,
    now: datetime,
    naming: Naming,
) -> Watch:
    terms, wish = terms_of(row.terms), row.wish and Wish.model_validate_json(row.wish)
    urls = () if wish else tuple(source.target for source in places)
    active = row.runs_until > now
    dues = [source.due_at for source in places if source.due_at and active]
    problems = (f"{naming.of(one.shop)}: {one.problem}" for one in places if one.problem)
    return Watch(
        id=row.id,
        title=terms.title or (wish.words if wish else offers[0].title if offers else urls[0]),
        wish=wish,
        urls=urls,
        shops=() if wish else tuple(naming.of(source.shop) for source in places),
        terms=terms,
        state="active" if active else "paused" if terms.paused else "ended",
        checked_at=max(filter(None, (source.checked_at for source in places)), default=None),
        next_check=min(dues, default=None),
        offer=_best(offers),
        new_hits=new_hits,
        problem="; ".join(problems) or None,
        candidates=next(filter(None, map(candidates_of, places)), ()),
    )


def _best(offers: Sequence[Offer]) -> Offer | None:
    to_be_had = [offer for offer in offers if in_stock(offer)] or offers
    alike = [offer for offer in to_be_had if same_money(offer.currency, to_be_had[0].currency)]
    return min(alike, key=lambda offer: (offer.total is None, offer.total or 0), default=None)
