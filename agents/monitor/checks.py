"""What is due, and which watches want it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import sqlalchemy as sa

from agents.monitor.levels import IS_PRIVATE
from agents.monitor.schedule import Claim, claim
from agents.monitor.store import sources, terms_of, watches
from ontology.product_pages import Stamp, WantedPage

Row = sa.Row[Any]
_SOURCES = sa.select(sources, watches.c.persona, watches.c.wish, watches.c.terms, IS_PRIVATE).join(
    watches
)


class Lane(NamedTuple):
    shop: str
    searches: bool


class Errand(NamedTuple):
    """One fetch, for all the watches that want it."""

    target: str
    choice: str | None
    # A private persona's source, which shares its fetch with no other.
    alone: int | None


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
    watching: Mapping[Errand, Sequence[Row]], errands: Sequence[Errand]
) -> dict[Errand, WantedPage]:
    """Those still watched, in the same order, each with the stamp that all its sources have."""
    wanted = {}
    for errand in filter(watching.__contains__, errands):
        stamp, *others = {source.stamp for source in watching[errand]}
        known = Stamp.model_validate_json(stamp) if stamp and not others else None
        wanted[errand] = WantedPage(
            url=errand.target, choice=errand.choice, stamp=known, private=errand.alone is not None
        )
    return wanted


def need_rates(watching: Mapping[Errand, Sequence[Row]]) -> bool:
    return any(terms_of(source.terms).currency for group in watching.values() for source in group)


def _errand(source: Row) -> Errand:
    return Errand(source.target, source.choice, source.id if source.private else None)


def _dues(db: sa.Connection, now: datetime, *conditions: Any) -> list[Due]:
    return [
        Due(
            Lane(row.shop, row.wish is not None),
            _errand(row),
            claim(row.changes, now - row.added_at, every_of(row), row.checked_at, row.culprit),
            row.culprit,
        )
        for row in db.execute(_SOURCES.where(watches.c.runs_until > now, *conditions))
    ]


def sources_of(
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
        if (errand := _errand(row)) in wanted:
            found[errand].append(row)
    return found


def every_of(source: Row) -> timedelta:
    every = terms_of(source.terms).every
    assert every  # filled in when the watch was stored
    return every
