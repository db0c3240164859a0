"""What a rotation leaves for later, each step at a time drawn by lot."""

from datetime import datetime, timedelta
from secrets import SystemRandom
from typing import Annotated, Literal, NamedTuple

import sqlalchemy as sa
from pydantic import Field

from agents.privacy import levels, personae
from agents.privacy.lifecycle.store import unused_name
from agents.privacy.people.measures import suspended
from agents.privacy.store import metadata
from agents.privacy.store import personae as all_personae
from agents.runtime.database import Instant, upsert
from behaviours.errors import Refused
from ontology.content import Value
from ontology.personae import Descriptor

Kind = Literal["rotate", "seed", "leave"]
SEEDING = (timedelta(minutes=5), timedelta(hours=1))
LEAVING = (timedelta(days=1), timedelta(days=7))
JITTER = 0.25
Days = Annotated[int, Field(ge=7, le=3650)]

errands = sa.Table(
    "errands",
    metadata,
    sa.Column("persona", sa.ForeignKey("personae.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("due", Instant, nullable=False),
    sa.Column("plan", sa.Text, nullable=False),
    sa.Column("heir", sa.ForeignKey("personae.id", ondelete="SET NULL")),  # of the watches
)


class Plan(Value):
    descriptor: Descriptor = Field(default_factory=dict)
    watches: bool = False
    every_days: Days | None = None


class Errand(NamedTuple):
    user: str
    persona: str
    kind: Kind
    due: datetime
    plan: Plan
    heir: str | None


def rotate(db: sa.Connection, user: str, old: str, plan: Plan, now: datetime) -> tuple[str, str]:
    """A new key takes over the name and any schedule. Returns that name, and the old one's new."""
    name = _name_if_active(db, user, old)
    former = unused_name(db, user, f"{name[:23].rstrip()} until {now:%Y-%m-%d}")
    personae.rename(db, user, name, former)
    new = personae.create(db, user, name, rotating=True)
    levels.bequeath(db, old, new)
    if personae.current(db, user)[0] == old:
        personae.switch(db, user, name)
    if standing := schedule_of(db, old):
        drop(db, old, "rotate")
        schedule(db, user, new, standing.plan, now)
    drop(db, old, "seed")
    if plan.descriptor:
        _put(db, new, "seed", now + lot(*SEEDING), plan)
    _put(db, old, "leave", now + lot(*LEAVING), plan, new if plan.watches else None)
    return name, former


def schedule(db: sa.Connection, user: str, persona: str, plan: Plan, now: datetime) -> Errand:
    _name_if_active(db, user, persona)
    period = timedelta(plan.every_days or 0)
    _put(db, persona, "rotate", now + lot(period * (1 - JITTER), period * (1 + JITTER)), plan)
    return listed(db, persona=persona, kind="rotate")[0]


def schedule_of(db: sa.Connection, persona: str) -> Errand | None:
    return next(iter(listed(db, persona=persona, kind="rotate")), None)


def listed(db: sa.Connection, /, **which: str) -> list[Errand]:
    """Soonest first."""
    whose = sa.select(errands, all_personae.c.user).filter_by(**which).order_by(errands.c.due)
    rows = db.execute(whose.where(errands.c.persona == all_personae.c.id))
    return [
        Errand(r.user, r.persona, r.kind, r.due, Plan.model_validate_json(r.plan), r.heir)
        for r in rows
    ]


def postpone(db: sa.Connection, errand: Errand, now: datetime) -> None:
    which = errands.update().filter_by(persona=errand.persona, kind=errand.kind)
    db.execute(which.values(due=now + lot(*LEAVING)))


def disinherit(db: sa.Connection, persona: str) -> None:
    db.execute(errands.update().filter_by(persona=persona).values(heir=None))


def drop(db: sa.Connection, persona: str, kind: Kind) -> bool:
    return bool(db.execute(errands.delete().filter_by(persona=persona, kind=kind)).rowcount)


def drop_all(db: sa.Connection, persona: str) -> None:
    db.execute(errands.delete().filter_by(persona=persona))


def lot(least: timedelta, most: timedelta) -> timedelta:
    return least + (most - least) * SystemRandom().random()


def _name_if_active(db: sa.Connection, user: str, persona: str) -> str:
    if (name := personae.active(db, user).get(persona)) is None:
        raise Refused("conflict", "that persona is retired")
    if persona in suspended(db):
        raise Refused("unauthorised", "the owner has suspended this persona")
    return name


def _put(
    db: sa.Connection, persona: str, kind: Kind, due: datetime, plan: Plan, heir: str | None = None
) -> None:
    row = {"persona": persona, "kind": kind, "due": due, "heir": heir}
    upsert(db, errands, row | {"plan": plan.model_dump_json()})
