"""What is due, and what came of it. A batch's offers, alerts and due times are one transaction."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import sqlalchemy as sa
from pydantic_core import to_json

from agents.monitor import outages, tracking
from agents.monitor.rules import Standing, comparable
from agents.monitor.schedule import Claim, claim, next_check, next_try
from agents.monitor.store import sources, terms_of, tracks, watches
from behaviours.sourcing import Delivery
from ontology.content import Reason
from ontology.links import untracked
from ontology.product_pages import PageReading, Stamp, WantedPage

Row = sa.Row[Any]
Update = dict[str, Any]
# The shop is well, but this is not its turn or not its market.
_NO_FAULT = ("busy", "wrong-market")
_SOURCES = sa.select(sources, watches.c.persona, watches.c.wish, watches.c.terms).join(watches)
_UPDATE = sources.update().where(sources.c.id == sa.bindparam("source"))


class Lane(NamedTuple):
    shop: str
    searches: bool


class Errand(NamedTuple):
    """One fetch, for all the watches that want it."""

    target: str
    choice: str | None


class Due(NamedTuple):
    lane: Lane
    errand: Errand
    claim: Claim
    culprit: bool


def due(db: sa.Connection, now: datetime) -> tuple[list[Due], datetime | None]:
    """All that is due, and when the next falls due."""
    return _dues(db, now, sources.c.due_at <= now), next_due(db, now)


def next_due(db: sa.Connection, after: datetime) -> datetime | None:
    later = sa.select(sa.func.min(sources.c.due_at)).where(sources.c.due_at > after)
    soonest: datetime | None = db.scalar(later)
    return soonest


def all_of(db: sa.Connection, persona: str, watch: int | None, now: datetime) -> list[Due]:
    which = sa.true() if watch is None else watches.c.id == watch
    return _dues(db, now, watches.c.persona == persona, which)


def wanted_pages(
    db: sa.Connection, lane: Lane, errands: Sequence[Errand], now: datetime
) -> dict[Errand, WantedPage]:
    """Those still watched, in the same order, each with the stamp that all its sources have."""
    watching, wanted = _sources(db, lane, errands, now), {}
    for errand in filter(watching.__contains__, errands):
        stamp, *others = {source.stamp for source in watching[errand]}
        known = Stamp.model_validate_json(stamp) if stamp and not others else None
        wanted[errand] = WantedPage(url=errand.target, choice=errand.choice, stamp=known)
    return wanted


def record_pages(
    db: sa.Connection, lane: Lane, readings: Mapping[Errand, PageReading], now: datetime
) -> None:
    watching = _sources(db, lane, readings, now)
    ids = [source.watch for group in watching.values() for source in group]
    known = tracking.tracks_where(db, tracks.c.watch.in_(ids))
    updates = [
        _page(db, source, known.get((source.watch, errand.target)), readings[errand], now)
        for errand, group in watching.items()
        for source in group
    ]
    _save(db, filter(None, updates))


def record_search(
    db: sa.Connection, lane: Lane, errand: Errand, delivery: Delivery, now: datetime
) -> None:
    watching = _sources(db, lane, [errand], now)[errand]
    _save(db, [_search(db, source, delivery, now) for source in watching])


def record_fault(
    db: sa.Connection, lane: Lane, errands: Sequence[Errand], fault: Reason, now: datetime
) -> None:
    """For errands that were never sent, because the whole shop cannot be asked."""
    reading = PageReading(fault=fault, tried=False)
    watching = _sources(db, lane, errands, now).values()
    _save(db, [_failed(db, source, reading, now) for group in watching for source in group])


def _dues(db: sa.Connection, now: datetime, *conditions: Any) -> list[Due]:
    return [
        Due(
            Lane(row.shop, row.wish is not None),
            Errand(row.target, row.choice),
            claim(row.changes, now - row.added_at, _every(row), row.checked_at, row.culprit),
            row.culprit,
        )
        for row in db.execute(_SOURCES.where(watches.c.runs_until > now, *conditions))
    ]


def _sources(
    db: sa.Connection, lane: Lane, errands: Iterable[Errand], now: datetime
) -> dict[Errand, list[Row]]:
    wanted = set(errands)
    select = _SOURCES.where(
        sources.c.target.in_([errand.target for errand in wanted]),
        sources.c.shop == lane.shop,
        watches.c.runs_until > now,
    )
    found = defaultdict(list)
    for row in db.execute(select):
        if (errand := Errand(row.target, row.choice)) in wanted:
            found[errand].append(row)
    return found


def _page(
    db: sa.Connection,
    source: Row,
    track: tracking.Track | None,
    reading: PageReading,
    now: datetime,
) -> Update | None:
    if reading.fault:
        ended = track and track.offer.ends_at and track.offer.ends_at <= now
        if ended and reading.fault.code == "not-found":
            return {"source": source.id, "checked_at": now, "due_at": None}
        return _failed(db, source, reading, now)
    offer = reading.offer or (track.offer if track and source.stamp else None)
    if offer is None:  # added while the page was being fetched for another watch; still due
        return None
    if not comparable(track.standing if track else Standing(), offer, terms_of(source.terms)):
        text = f"the page gives its price in {offer.currency or 'another currency'}"
        fault = Reason(code="currency", text=f"{text}, which is not the watch's")
        return _failed(db, source, PageReading(fault=fault), now)
    changed = False
    if track:
        changed = tracking.sighting(db, source, track, offer, now, separate=False)
    else:
        tracking.first_sighting(db, source, offer, now, arrival=False, separate=False)
    update = _succeeded(db, source, changed, [offer.ends_at] if offer.ends_at else [], now)
    return update | {"stamp": reading.stamp and reading.stamp.model_dump_json()}


def _search(db: sa.Connection, source: Row, delivery: Delivery, now: datetime) -> Update:
    report = delivery.report
    offers = {untracked(offer.url): offer for offer in delivery.offers}
    known = tracking.tracks_where(db, tracks.c.watch == source.watch, tracks.c.url.in_(offers))
    arrival, changed = source.read_at is not None and not report.sample, False
    for url, found in offers.items():
        offer = found.model_copy(update={"url": url})
        if track := known.get((source.watch, url)):
            changed |= tracking.sighting(db, source, track, offer, now, separate=report.separate)
        else:
            tracking.first_sighting(
                db, source, offer, now, arrival=arrival, separate=report.separate
            )
            changed |= arrival
    # Part of a list is no baseline: the rest would later pass for news.
    if report.status in ("ok", "no-hits") or (report.status == "partial" and source.read_at):
        endings = tracking.awaited_endings(db, source, offers.values())
        return _succeeded(db, source, changed, endings, now)
    fault = Reason(code=report.status, text=report.detail or report.status)
    return _failed(db, source, PageReading(fault=fault), now)


def _succeeded(
    db: sa.Connection, source: Row, changed: bool, endings: Sequence[datetime], now: datetime
) -> Update:
    if source.outage:
        outages.recovered(db, source, now)
    return {
        "source": source.id,
        "due_at": next_check(source.target, _every(source), now, endings),
        "checked_at": now,
        "read_at": now,
        "changes": source.changes + changed,
        "failures": 0,
        "culprit": False,
        "problem": None,
        "candidates": None,
    }


def _failed(db: sa.Connection, source: Row, reading: PageReading, now: datetime) -> Update:
    fault, slot = reading.fault, next_check(source.target, _every(source), now)
    assert fault
    if fault.code in _NO_FAULT:
        return {"source": source.id, "due_at": fault.retry_at or slot}
    outages.failing(db, source, fault, reading.candidates, now)
    update = {
        "source": source.id,
        "due_at": next_try(slot, source.failures + 1, fault.retry_at, now),
        "failures": source.failures + 1,
        "problem": fault.text,
    }
    if reading.tried:
        candidates = to_json(reading.candidates).decode() if reading.candidates else None
        update |= {"checked_at": now, "culprit": True, "candidates": candidates}
    return update


def _every(source: Row) -> timedelta:
    every = terms_of(source.terms).every
    assert every  # filled in when the watch was stored
    return every


def _save(db: sa.Connection, updates: Iterable[Update]) -> None:
    alike = defaultdict(list)
    for update in updates:
        alike[tuple(update)].append(update)
    for rows in alike.values():
        db.execute(_UPDATE, rows)
