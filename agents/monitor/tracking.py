"""Takes in one sighting of an offer: its new standing, its history and its alert."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

import sqlalchemy as sa

from agents.monitor import inbox
from agents.monitor.history import days_lowest
from agents.monitor.rules import (
    News,
    Standing,
    awaits_ending,
    comparable,
    converted,
    in_stock,
    judge,
    same_money,
    within_target,
)
from agents.monitor.store import add_points, points_of, terms_of, tracks, watches
from ontology.alerts import Alert
from ontology.comparing import Yardstick
from ontology.offers import Offer
from ontology.watching import PricePoint, Terms

DAY = timedelta(days=1)
# A search's hit that has been gone this long is forgotten, and is news if it comes back.
FORGOTTEN_AFTER = timedelta(days=180)
Row = sa.Row[Any]
_UPDATE = tracks.update().where(tracks.c.id == sa.bindparam("track"))


class Track(NamedTuple):
    id: int
    offer: Offer
    standing: Standing
    seen_at: datetime


def tracks_where(db: sa.Connection, *conditions: Any) -> dict[tuple[int, str], Track]:
    return {
        (row.watch, row.url): Track(
            row.id,
            Offer.model_validate_json(row.offer),
            Standing.model_validate_json(row.standing),
            row.seen_at,
        )
        for row in db.execute(tracks.select().where(*conditions))
    }


def begin(
    db: sa.Connection, watch: int, shop: str, offer: Offer, standing: Standing, now: datetime
) -> int:
    row = {"watch": watch, "url": offer.url, "shop": shop, **_state(offer, standing, now)}
    return int(db.execute(tracks.insert().returning(tracks.c.id), row).scalar_one())


def first_sighting(
    db: sa.Connection,
    source: Row,
    offer: Offer,
    terms: Terms,
    now: datetime,
    *,
    arrival: bool = False,
    separate: bool = False,
) -> None:
    """A product may be at its target from the start. A search's hit is news only as an arrival."""
    standing, news = judge(Standing(), offer, terms, now, lambda: 0)
    if source.wish:
        wanted = comparable(Standing(), offer, terms) and within_target(offer, terms)
        news = News("new", "a new hit") if arrival and wanted and in_stock(offer) else None
        # A broad search holds many auctions, of which few were singled out by a limit or as news.
        standing = standing.model_copy(update={"ending_told": not news and terms.below is None})
    track = begin(db, source.watch, source.shop, offer, standing, now)
    if not separate:
        add_points(db, track, _point(offer, now))
        if news and source.wish:
            db.execute(_UPDATE, {"track": track, "waiting": True})
    if news:
        _report(db, source, offer, news, now)


def sighting(
    db: sa.Connection,
    source: Row,
    track: Track,
    offer: Offer,
    terms: Terms,
    now: datetime,
    *,
    separate: bool = False,
) -> bool:
    """Whether its price or stock has changed."""
    if not comparable(track.standing, offer, terms) or (offer.price is None and in_stock(offer)):
        offer = track.offer  # it is still there, and that is all that was learned
    standing, news = judge(
        track.standing,
        offer,
        terms,
        now,
        lambda: days_lowest(points_of(db, track.id), offer.price or Decimal(0), now),
    )
    changed = (offer.price, in_stock(offer)) != (track.offer.price, in_stock(track.offer))
    if changed and not separate:
        add_points(db, track.id, _point(offer, now))
    # After a search's limit is edited, the hits that were under it all along are its baseline.
    baseline = source.wish and source.read_at is None and not changed
    if news and not (baseline and news.kind == "target"):
        _report(db, source, offer, news, now)
    if (offer, standing) != (track.offer, track.standing) or now - track.seen_at > DAY:
        db.execute(_UPDATE, {"track": track.id, **_state(offer, standing, now)})
    return changed


def awaited_endings(
    db: sa.Connection, source: Row, offers: Iterable[Offer], yardstick: Yardstick
) -> list[datetime]:
    """When those auctions end that are still to get their alert."""
    if not (auctions := [offer.url for offer in offers if offer.ends_at]):
        return []
    known = tracks_where(db, tracks.c.watch == source.watch, tracks.c.url.in_(auctions))
    terms = terms_of(source.terms)
    return [
        offer.ends_at
        for _, offer, standing, _ in known.values()
        if offer.ends_at
        and awaits_ending(standing, offer, converted(terms, offer.currency, yardstick))
    ]


def forget_departed(db: sa.Connection, now: datetime) -> None:
    """Only where the search has been seeing others since: a pause must not end in a flood."""
    searches = sa.select(watches.c.id).where(watches.c.wish.is_not(None))
    latest = sa.select(tracks.c.watch, tracks.c.shop, sa.func.max(tracks.c.seen_at))
    groups = latest.where(tracks.c.watch.in_(searches)).group_by(tracks.c.watch, tracks.c.shop)
    for watch, shop, seen_at in db.execute(groups).all():
        gone = tracks.c.seen_at < min(seen_at, now) - FORGOTTEN_AFTER
        db.execute(tracks.delete().filter_by(watch=watch, shop=shop).where(gone))


def _state(offer: Offer, standing: Standing, now: datetime) -> dict[str, Any]:
    return {
        "offer": offer.model_dump_json(exclude_defaults=True),
        "standing": standing.model_dump_json(exclude_defaults=True),
        "seen_at": now,
    }


def _point(offer: Offer, now: datetime) -> PricePoint:
    return PricePoint(at=now, price=offer.price, currency=offer.currency, in_stock=in_stock(offer))


def _report(db: sa.Connection, source: Row, offer: Offer, news: News, now: datetime) -> None:
    terms = terms_of(source.terms)
    own_name = None if source.wish else terms.title
    if news.kind == "target" and terms.currency and not same_money(terms.currency, offer.currency):
        news = news._replace(why=f"{news.why} {offer.currency} ({terms.below:f} {terms.currency})")
    alert = Alert(
        id=0,
        watch=source.watch,
        at=now,
        title=own_name or offer.title,
        shop=source.shop,
        url=offer.url,
        price=offer.price,
        currency=offer.currency,
        **news._asdict(),
    )
    inbox.file_once(db, source.persona, alert, source.read_at or source.added_at)
