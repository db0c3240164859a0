"""Retired personae, and the erasures that agents have yet to confirm."""

from collections.abc import Collection
from typing import Literal

import sqlalchemy as sa

from agents.privacy import levels, store
from agents.privacy.people import measures
from agents.privacy.personae import active, contributors, rename_in_record, retired
from agents.privacy.store import metadata, personae, users
from ontology.personae import KEEPERS

Standing = Literal["active", "retired", "forgotten"]

# Neither the user nor the name is kept, and the key goes with the last confirmation.
erasures = sa.Table(
    "erasures",
    metadata,
    sa.Column("persona", sa.Text, primary_key=True),
    sa.Column("role", sa.Text, primary_key=True),
    sa.Column("key", sa.LargeBinary, nullable=False),
)


def keys_of(db: sa.Connection, ids: Collection[str]) -> dict[str, tuple[bytes, Standing]]:
    resting = set(db.scalars(retired.select().where(retired.c.persona.in_(ids))))
    keys: dict[str, tuple[bytes, Standing]] = {
        persona: (key, "retired" if persona in resting else "active")
        for persona, key in store.keys_of(db, ids).items()
    }
    for row in db.execute(erasures.select().where(erasures.c.persona.in_(ids))):
        keys[row.persona] = row.key, "forgotten"
    return keys


def erase_personae(db: sa.Connection, user: str, only: str | None = None) -> list[str]:
    """One persona of a user, or all. The user is left with one to shop as.

    An empty one that takes the place of those erased has their suspension and privacy level.
    """
    rows = db.execute(personae.select().filter_by(user=user)).all()
    gone = {row.id: (row.name, row.key) for row in rows if only in (None, row.id)}
    barred = gone.keys() & measures.suspended(db)
    private = any(levels.is_private(db, persona) for persona in gone)
    for persona, (name, key) in gone.items():
        rename_in_record(db, user, name, "(forgotten)")
        db.execute(
            erasures.insert(), [{"persona": persona, "role": r, "key": key} for r in KEEPERS]
        )
        db.execute(contributors.delete().filter_by(persona=persona))
        db.execute(personae.delete().filter_by(id=persona))
    if barred or not active(db, user):
        empty = store.add_persona(db, user, unused_name(db, user, store.FIRST_PERSONA))
        if barred:
            measures.suspend(db, empty, ())
        if private:
            levels.start_private(db, empty)
    if db.scalar(sa.select(users.c.persona).filter_by(name=user)) in gone:
        db.execute(users.update().filter_by(name=user).values(persona=_fallback(db, user)))
    return list(gone)


def erase_user(db: sa.Connection, user: str) -> list[str]:
    gone = erase_personae(db, user)
    db.execute(users.delete().filter_by(name=user))
    return gone


def owed_by(db: sa.Connection, role: str) -> list[str]:
    return list(db.scalars(sa.select(erasures.c.persona).filter_by(role=role)))


def unconfirmed(db: sa.Connection, ids: Collection[str]) -> list[str]:
    roles = sa.select(erasures.c.role).where(erasures.c.persona.in_(ids))
    return sorted(set(db.scalars(roles)))


def confirm(db: sa.Connection, persona: str, role: str) -> bool:
    """Whether that was the last agent to confirm."""
    db.execute(erasures.delete().filter_by(persona=persona, role=role))
    return not unconfirmed(db, [persona])


def _fallback(db: sa.Connection, user: str) -> str:
    barred = measures.suspended(db)
    return min(active(db, user), key=lambda persona: persona in barred)


def unused_name(db: sa.Connection, user: str, wanted: str) -> str:
    name, number = wanted, 1
    while store.persona_named(db, user, name):
        number += 1
        name = f"{wanted[:36]} {number}"
    return name
