"""What came of a check. A batch's offers, alerts and due times are one transaction."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from pydantic_core import to_json

from agents.monitor import doubts, outages, tracking
from agents.monitor.checks import Errand, Lane, Row, every_of, sources_of
from agents.monitor.rules import Standing, converted
from agents.monitor.schedule import next_check, next_try
from agents.monitor.store import sources, terms_of, tracks
from behaviours.sourcing import Delivery
from ontology.comparing import Yardstick
from ontology.content import Reason
from ontology.links import untracked
from ontology.names import Names
from ontology.offers import Offer
from ontology.product_pages import PageReading, Stamp
from ontology.watching import Terms

Update = dict[str, Any]
# The shop is well, but this is not its turn or not its market.
_NO_FAULT = ("busy", "wrong-market")
_UPDATE = sources.update().where(sources.c.id == sa.bindparam("source"))


def record_pages(
    db: sa.Connection,
    lane: Lane,
    readings: Mapping[Errand, PageReading],
    yardstick: Yardstick,
    now: datetime,
) -> set[Errand]:
    """Returns those that failed, which a page can do even though it was read."""
    watching = sources_of(db, lane, readings, now)
    ids = [source.watch for group in watching.values() for source in group]
    known = tracking.tracks_where(db, tracks.c.watch.in_(ids))
    updates, failed = [], set()
    for errand, group in watching.items():
        for source in group:
            track = known.get((source.watch, errand.target))
            if update := _page(db, source, track, readings[errand], yardstick, now):
                updates.append(update)
                if update.get("problem"):
                    failed.add(errand)
    _save(db, updates)
    return failed


def record_search(
    db: sa.Connection,
    lane: Lane,
    errand: Errand,
    delivery: Delivery,
    blocks: Mapping[str, Names],
    yardstick: Yardstick,
    now: datetime,
) -> bool:
    """Whether it failed. A watch added meanwhile, by a persona not in `blocks`, stays due."""
    updates = [
        _search(db, source, delivery, blocks[source.persona], yardstick, now)
        for source in sources_of(db, lane, [errand], now)[errand]
        if source.persona in blocks
    ]
    _save(db, updates)
    return any(update.get("problem") for update in updates)


def record_block(db: sa.Connection, blocked: Sequence[Row], now: datetime) -> None:
    """The shop is not asked. Once it is allowed again, it starts with a new baseline."""
    afresh = dict.fromkeys(("read_at", "problem", "outage")) | {"failures": 0}
    for source in blocked:
        due_at = next_check(source.target, every_of(source), now)
        db.execute(_UPDATE, {"source": source.id, "due_at": due_at, **afresh})
    outages.forget_deserted(db)


def record_fault(
    db: sa.Connection, lane: Lane, errands: Sequence[Errand], fault: Reason, now: datetime
) -> None:
    """For errands that were never sent, because the whole shop cannot be asked."""
    reading = PageReading(fault=fault, tried=False)
    watching = sources_of(db, lane, errands, now).values()
    _save(db, [_failed(db, source, reading, now) for group in watching for source in group])


def _page(
    db: sa.Connection,
    source: Row,
    track: tracking.Track | None,
    reading: PageReading,
    yardstick: Yardstick,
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
    terms = converted(terms_of(source.terms), offer.currency, yardstick)
    if doubt := _doubt(source, track, offer, reading.stamp, terms):
        return _failed(db, source, PageReading(fault=doubt), now)
    changed = False
    if track:
        changed = tracking.sighting(db, source, track, offer, terms, now)
    else:
        tracking.first_sighting(db, source, offer, terms, now)
    endings = tracking.awaited_endings(db, source, [offer], yardstick)
    update = _succeeded(db, source, changed, endings, now)
    return update | {"stamp": reading.stamp and reading.stamp.model_dump_json()}


def _doubt(
    source: Row, track: tracking.Track | None, offer: Offer, stamp: Stamp | None, terms: Terms
) -> Reason | None:
    if track and source.stamp and stamp:
        moved = stamp.landing != Stamp.model_validate_json(source.stamp).landing
        if doubt := doubts.other_product(track.offer, offer, moved=moved):
            return doubt
    standing = track.standing if track else Standing()
    times = source.failures if source.problem == doubts.SILENT_ON_STOCK.text else 0
    return doubts.other_currency(standing, offer, terms) or doubts.unstated_restock(
        standing, offer, times
    )


def _search(
    db: sa.Connection,
    source: Row,
    delivery: Delivery,
    blocked: Names,
    yardstick: Yardstick,
    now: datetime,
) -> Update:
    report, apart = delivery.report, delivery.report.separate
    offers = {
        (url := untracked(offer.url)): offer.model_copy(update={"url": url})
        for offer in delivery.offers
        if not blocked.has_brand(offer)
    }
    terms = {
        url: converted(terms_of(source.terms), offer.currency, yardstick)
        for url, offer in offers.items()
    }
    priced = (offer for offer in offers.values() if offer.price is not None)
    foreign = [doubts.other_currency(Standing(), offer, terms[offer.url]) for offer in priced]
    if foreign and all(foreign):
        return _failed(db, source, PageReading(fault=foreign[0]), now)
    known = tracking.tracks_where(db, tracks.c.watch == source.watch, tracks.c.url.in_(offers))
    arrival, changed = source.read_at is not None and not report.sample, False
    for url, offer in offers.items():
        if track := known.get((source.watch, url)):
            changed |= tracking.sighting(db, source, track, offer, terms[url], now, separate=apart)
        else:
            tracking.first_sighting(
                db, source, offer, terms[url], now, arrival=arrival, separate=apart
            )
            changed |= arrival
    # Part of a list is no baseline: the rest would later pass for news.
    if report.status in ("ok", "no-hits") or (report.status == "partial" and source.read_at):
        endings = tracking.awaited_endings(db, source, offers.values(), yardstick)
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
        "due_at": next_check(source.target, every_of(source), now, endings),
        "checked_at": now,
        "read_at": now,
        "changes": source.changes + changed,
        "failures": 0,
        "culprit": False,
        "problem": None,
        "candidates": None,
    }


def _failed(db: sa.Connection, source: Row, reading: PageReading, now: datetime) -> Update:
    fault, slot = reading.fault, next_check(source.target, every_of(source), now)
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


def _save(db: sa.Connection, updates: Iterable[Update]) -> None:
    alike = defaultdict(list)
    for update in updates:
        alike[tuple(update)].append(update)
    for rows in alike.values():
        db.execute(_UPDATE, rows)
