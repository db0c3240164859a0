"""Says once that checks keep failing, and once that they work again."""

from datetime import datetime
from typing import Any

import sqlalchemy as sa

from agents.monitor import inbox
from agents.monitor.store import outages, sources, terms_of
from ontology.alerts import Alert
from ontology.content import Reason
from ontology.product_pages import PriceCandidate
from ontology.sourcing import Wish

FAILURES_BEFORE_NOTICE = 3
# With this many shops out of reach already, the next one is taken for our own connection.
SHOPS_OUT_OF_REACH = 2
_OF_THE_PAGE = (
    "not-found",
    "unreadable",
    "no-price",
    "unsure",
    "currency",
    "robots",
    "other-product",
    "no-rate",
)
_OUT_OF_REACH = ("unreachable", "timeout")
Source = sa.Row[Any]


def failing(
    db: sa.Connection,
    source: Source,
    fault: Reason,
    candidates: tuple[PriceCandidate, ...],
    now: datetime,
) -> None:
    """A notice stands for each source of its shop that has not been read since it was sent."""
    asks_at_once = bool(candidates) and source.read_at is None
    if source.outage or (source.failures + 1 < FAILURES_BEFORE_NOTICE and not asks_at_once):
        return
    last_good = source.read_at or source.added_at
    told = db.execute(outages.select().filter_by(persona=source.persona)).all()
    alike = [
        outage
        for outage in told
        if _kind(outage.cause) == _kind(fault.code) and (outage.told_at >= last_good or candidates)
    ]
    out_of_reach = [outage for outage in alike if outage.cause in _OUT_OF_REACH]
    widespread = fault.code in _OUT_OF_REACH and len(out_of_reach) >= SHOPS_OUT_OF_REACH
    shop = None if widespread or fault.code == "no-rate" else source.shop
    outage = next((outage.id for outage in alike if outage.shop in (shop, source.shop)), None)
    if outage is None:
        row = {"persona": source.persona, "shop": shop, "cause": fault.code, "told_at": now}
        outage = db.scalar(outages.insert().returning(outages.c.id), row)
        why = _question(source.watch, candidates) if candidates else _complaint(shop, fault)
        _tell(db, source, why, now)
    db.execute(sources.update().filter_by(id=source.id).values(outage=outage))


def recovered(db: sa.Connection, source: Source, now: datetime) -> None:
    """The others that it stood for start to count again, and speak up if they still fail."""
    db.execute(sources.update().filter_by(outage=source.outage).values(failures=0))
    if db.execute(outages.delete().filter_by(id=source.outage)).rowcount:
        _tell(db, source, f"checks at {source.shop} work again", now)


def forget_deserted(db: sa.Connection) -> None:
    in_use = sa.exists().where(sources.c.outage == outages.c.id)
    db.execute(outages.delete().where(~in_use))


def _kind(code: str) -> str:
    """A shop that is down may time out at one check and answer 503 at the next."""
    return code if code in _OF_THE_PAGE else "shop"


def _complaint(shop: str | None, fault: Reason) -> str:
    if fault.code == "no-rate":
        return f"a target cannot be applied at every shop: {fault.text}"
    if shop is None:
        return f"more shops are out of reach, so the connection may be down: {fault.text}"
    return f"checks at {shop} keep failing: {fault.text}"


def _question(watch: int, candidates: tuple[PriceCandidate, ...]) -> str:
    options = "; ".join(
        f'({number}) {candidate.amount:f} in "{candidate.text[:100]}"'
        for number, candidate in enumerate(candidates, 1)
    )
    how = f'Choose on the watch\'s page, or say "pick {watch} 1" or another number'
    return f"which is the price? {options}. {how}"


def _tell(db: sa.Connection, source: Source, why: str, now: datetime) -> None:
    subject = Wish.model_validate_json(source.wish).words if source.wish else source.target
    alert = Alert(
        id=0,
        watch=source.watch,
        kind="problem",
        at=now,
        title=terms_of(source.terms).title or subject,
        why=why,
        shop=source.shop,
        url=None if source.wish else source.target,
    )
    inbox.file(db, source.persona, alert)
