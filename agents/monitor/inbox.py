"""Alerts: filed in the transaction that found them, listed, and handed to the courier."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta

import sqlalchemy as sa

from agents.monitor.naming import Naming
from agents.monitor.store import alerts, collectors, watches
from agents.runtime.database import upsert
from ontology.alerts import Alert, Alerts, Announce, FetchAlerts
from ontology.watching import MAX_AT_ONCE, Inbox, ListAlerts

KEPT = timedelta(days=365)
_ALERTS = sa.select(*(alerts.c[name] for name in Alert.model_fields))
_IS_COLLECTED = alerts.c.persona.in_(sa.select(collectors.c.persona))


def file(db: sa.Connection, persona: str, alert: Alert, *, push: bool = True) -> None:
    row = alert.model_dump(mode="json", exclude={"id"}) | {"at": alert.at}
    db.execute(alerts.insert(), row | {"persona": persona, "announced": not push})


def file_once(db: sa.Connection, persona: str, alert: Alert, last_look: datetime) -> None:
    """Another watch may have reported the same change since this one last looked."""
    others = _ALERTS.filter_by(url=alert.url, persona=persona).where(
        alerts.c.watch != alert.watch, alerts.c.kind != "problem"
    )
    if alert.kind not in ("new", "ending"):
        others = others.where(alerts.c.at > last_look)
    told = {
        other.kind
        for other in _alerts(db, others)
        if other.kind == alert.kind in ("new", "ending")
        or (other.price == alert.price and other.at > last_look)
    }
    if alert.kind not in told:
        file(db, persona, alert, push=not told or alert.kind == "ending")


def listed(db: sa.Connection, asked: ListAlerts, naming: Naming) -> Inbox:
    own = _ALERTS.filter_by(persona=asked.persona).limit(asked.limit + 1)
    if asked.before is not None:
        own = own.where(alerts.c.id < asked.before)
    if asked.after is None:
        found = _alerts(db, own.order_by(alerts.c.id.desc()))
    else:
        found = _alerts(db, own.where(alerts.c.id > asked.after).order_by(alerts.c.id))
    page = sorted(found[: asked.limit], key=lambda alert: alert.id)
    return Inbox(alerts=_named(page, naming), more=len(found) > asked.limit)


def fetched(db: sa.Connection, asked: FetchAlerts, naming: Naming) -> Alerts:
    own = _ALERTS.filter_by(persona=asked.persona).where(alerts.c.id.in_(asked.ids))
    return Alerts(alerts=_named(_alerts(db, own.order_by(alerts.c.id)), naming))


def _named(found: Iterable[Alert], naming: Naming) -> tuple[Alert, ...]:
    return tuple(one.model_copy(update={"shop": one.shop and naming.of(one.shop)}) for one in found)


def latest(db: sa.Connection) -> int:
    return db.scalar(sa.select(sa.func.max(alerts.c.id))) or 0


def count_after(db: sa.Connection, persona: str, after: int) -> int:
    mine = sa.select(sa.func.count()).where(alerts.c.persona == persona, alerts.c.id > after)
    return db.scalar(mine) or 0


def hold_for_collection(db: sa.Connection, persona: str) -> None:
    upsert(db, collectors, {"persona": persona})


def unannounced(db: sa.Connection) -> list[Announce]:
    return _waiting(db, ~_IS_COLLECTED)


def uncollected(db: sa.Connection) -> dict[str, Announce]:
    return {announce.persona: announce for announce in _waiting(db, _IS_COLLECTED)}


def _waiting(db: sa.Connection, whose: sa.ColumnElement[bool]) -> list[Announce]:
    kinds: dict[str, dict[int, str]] = defaultdict(dict)
    waiting = sa.select(alerts.c.persona, alerts.c.id, alerts.c.kind).filter_by(announced=False)
    for persona, id_, kind in db.execute(waiting.where(whose).order_by(alerts.c.id)):
        if len(kinds[persona]) < MAX_AT_ONCE:
            kinds[persona][id_] = kind
    return [
        Announce(
            persona=persona,
            ids=tuple(own),
            urgent=tuple(id_ for id_ in own if own[id_] == "ending"),
        )
        for persona, own in kinds.items()
    ]


def mark_announced(db: sa.Connection, announce: Announce) -> None:
    own = alerts.update().filter_by(persona=announce.persona)
    db.execute(own.where(alerts.c.id.in_(announce.ids)).values(announced=True))


def forget_old(db: sa.Connection, now: datetime) -> None:
    db.execute(alerts.delete().where(alerts.c.announced | _IS_COLLECTED, alerts.c.at < now - KEPT))
    in_use = sa.union(sa.select(watches.c.persona), sa.select(alerts.c.persona))
    db.execute(collectors.delete().where(collectors.c.persona.not_in(in_use)))


def _alerts(db: sa.Connection, select: sa.Executable) -> tuple[Alert, ...]:
    return tuple(Alert(**row) for row in db.execute(select).mappings())
