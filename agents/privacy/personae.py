"""A user's personae: making them, choosing the current one, and the one that may contribute."""

import sqlalchemy as sa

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


def names_of(db: sa.Connection, user: str) -> dict[str, str]:
    """By id, in order of name."""
    rows = db.execute(personae.select().filter_by(user=user).order_by(personae.c.name))
    return {row.id: row.name for row in rows}


def create(db: sa.Connection, user: str, name: str) -> None:
    taken = names_of(db, user).values()
    if name in taken:
        raise Refused("conflict", f'you already have a persona named "{name}"')
    if len(taken) >= MAX_PERSONAE:
        raise Refused("invalid", f"a user may have {MAX_PERSONAE} personae")
    add_persona(db, user, name)


def switch(db: sa.Connection, user: str, name: str) -> None:
    if (persona := persona_named(db, user, name)) is None:
        raise Refused("not-found", f'you have no persona named "{name}"; "personae" lists them')
    db.execute(users.update().filter_by(name=user).values(persona=persona))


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
