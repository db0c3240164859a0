"""A user's personae: their names, which is current, which are retired, and which may contribute."""

from math import ceil

import sqlalchemy as sa

from agents.privacy.people import quotas
from agents.privacy.people.measures import measures, suspended
from agents.privacy.store import add_persona, metadata, persona_named, personae, users
from agents.runtime.database import upsert
from behaviours.errors import Refused

MAX_PERSONAE = 100

# Keyed by user, so that nobody counts twice among those who learn together.
contributors = sa.Table(
    "contributors",
    metadata,
    sa.Column("user", sa.Text, sa.ForeignKey("users.name", ondelete="CASCADE"), primary_key=True),
    sa.Column("persona", sa.Text, sa.ForeignKey("personae.id"), nullable=False),
    sa.Column("claims", sa.Integer, nullable=False),
)
retired = sa.Table(
    "retired",
    metadata,
    sa.Column(
        "persona", sa.Text, sa.ForeignKey("personae.id", ondelete="CASCADE"), primary_key=True
    ),
)


def names_of(db: sa.Connection, user: str) -> dict[str, str]:
    """By id, in order of name."""
    rows = db.execute(personae.select().filter_by(user=user).order_by(personae.c.name))
    return {row.id: row.name for row in rows}


def of_all_but(db: sa.Connection, user: str) -> set[str]:
    return set(db.scalars(sa.select(personae.c.id).where(personae.c.user != user)))


def active(db: sa.Connection, user: str) -> dict[str, str]:
    resting = set(db.scalars(retired.select()))
    return {id_: name for id_, name in names_of(db, user).items() if id_ not in resting}


def create(db: sa.Connection, user: str, name: str, *, rotating: bool = False) -> str:
    _check_free(db, user, name)
    _check_room(db, user, rotating=rotating)
    if len(names_of(db, user)) >= MAX_PERSONAE:
        raise Refused("invalid", f"a user may have {MAX_PERSONAE} personae; forget one first")
    return add_persona(db, user, name)


def named(db: sa.Connection, user: str, name: str) -> str:
    if (persona := persona_named(db, user, name)) is None:
        raise Refused("not-found", f'you have no persona named "{name}"; "personae" lists them')
    return persona


def current(db: sa.Connection, user: str) -> tuple[str, str]:
    """Its id and its name."""
    persona = db.scalars(sa.select(users.c.persona).filter_by(name=user)).one()
    return persona, names_of(db, user)[persona]


def switch(db: sa.Connection, user: str, name: str) -> None:
    if (persona := named(db, user, name)) not in active(db, user):
        raise Refused("conflict", f'"{name}" is retired; say "revive persona {name}" first')
    db.execute(users.update().filter_by(name=user).values(persona=persona))


def rename(db: sa.Connection, user: str, name: str, new: str) -> None:
    persona = named(db, user, name)
    _check_free(db, user, new)
    db.execute(personae.update().filter_by(id=persona).values(name=new))
    rename_in_record(db, user, name, new)


def rename_in_record(db: sa.Connection, user: str, name: str, new: str) -> None:
    """The record of the owner's measures outlives a persona, so it goes by name."""
    db.execute(measures.update().filter_by(user=user, persona=name).values(persona=new))


def successor(db: sa.Connection, user: str, persona: str) -> str:
    """Who would be current if this persona retired."""
    others = active(db, user)
    if others.pop(persona, None) is None:
        raise Refused("conflict", "that persona is retired already")
    if not others:
        raise Refused("conflict", 'you need one persona to shop as; say "persona new NAME" first')
    now, _ = current(db, user)
    return now if now in others else next(iter(others))


def retire(db: sa.Connection, user: str, persona: str) -> None:
    db.execute(users.update().filter_by(name=user).values(persona=successor(db, user, persona)))
    db.execute(retired.insert(), {"persona": persona})


def revive(db: sa.Connection, user: str, persona: str) -> None:
    if persona in active(db, user):
        raise Refused("conflict", "that persona is not retired")
    _check_room(db, user)
    db.execute(retired.delete().filter_by(persona=persona))


def contributor(db: sa.Connection, user: str) -> tuple[str | None, int]:
    """The persona that holds the user's place, and how often it has claimed it."""
    row = db.execute(contributors.select().filter_by(user=user)).first()
    return (row.persona, row.claims) if row else (None, 0)


def claim(db: sa.Connection, user: str, persona: str) -> None:
    holder, claims = contributor(db, user)
    if holder and holder != persona:
        why = f'only one of your personae may share, and "{names_of(db, user)[holder]}" does'
        raise Refused("conflict", f'{why}; say "share off" there first')
    upsert(db, contributors, {"user": user, "persona": persona, "claims": claims + 1})


def release(db: sa.Connection, persona: str, claims: int) -> None:
    """Does nothing if the persona has claimed the place again meanwhile."""
    db.execute(contributors.delete().filter_by(persona=persona, claims=claims))


def _check_room(db: sa.Connection, user: str, *, rotating: bool = False) -> None:
    """For one more active persona. A rotation may double the quota, as the old one is leaving."""
    if suspended(db).keys() & names_of(db, user):
        why = 'you cannot add a persona while the owner has one suspended; "account" says why'
        raise Refused("unauthorised", why)
    wanted = len(active(db, user)) + 1
    quotas.check(quotas.of(db, user), "personae", ceil(wanted / 2) if rotating else wanted)


def _check_free(db: sa.Connection, user: str, name: str) -> None:
    if persona_named(db, user, name):
        raise Refused("conflict", f'you already have a persona named "{name}"')
