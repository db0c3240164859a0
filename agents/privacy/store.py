"""Users and their personae. This is the only place where the two meet, and it holds no query."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import sqlalchemy as sa
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from agents.privacy import schema
from agents.runtime.database import upsert

FIRST_PERSONA = "default"

metadata = schema.metadata
users = sa.Table(
    "users",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("jid", sa.Text, unique=True),
    sa.Column("token_digest", sa.Text, unique=True),
    sa.Column("persona", sa.Text, nullable=False),
)
personae = sa.Table(
    "personae",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("user", sa.Text, sa.ForeignKey("users.name", ondelete="CASCADE"), nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("key", sa.LargeBinary, nullable=False),
)
places = sa.Table(
    "places",
    metadata,
    sa.Column(
        "persona", sa.Text, sa.ForeignKey("personae.id", ondelete="CASCADE"), primary_key=True
    ),
    sa.Column("door", sa.Text, primary_key=True),
    sa.Column("search", sa.Text, nullable=False),
    sa.Column("last_shown", sa.Integer, nullable=False),
)


@dataclass(frozen=True)
class User:
    name: str
    jid: str | None
    token_digest: str | None
    persona: str
    # How the user came in this time.
    via: Literal["login", "token", "phone"] = "login"


@dataclass(frozen=True)
class Place:
    """The list that `open 3` and `more` refer to at one door, and how far it has been shown."""

    search: str
    last_shown: int


def digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def enrol(db: sa.Connection, name: str, jid: str | None, token: str) -> None:
    """Sets how a user gets in. A new user also gets a first persona."""
    access = {"jid": jid, "token_digest": digest(token)}
    if db.execute(users.update().filter_by(name=name).values(access)).rowcount:
        return
    db.execute(users.insert(), {"name": name, "persona": "", **access})
    first = add_persona(db, name, FIRST_PERSONA)
    db.execute(users.update().filter_by(name=name).values(persona=first))


def add_persona(db: sa.Connection, user: str, name: str) -> str:
    # The id is a public key: it says nothing of the user, and only this agent can prove it owns it.
    key = Ed25519PrivateKey.generate()
    persona = key.public_key().public_bytes_raw().hex()
    row = {"id": persona, "user": user, "name": name, "key": key.private_bytes_raw()}
    db.execute(personae.insert(), row)
    return persona


def all_users(db: sa.Connection) -> list[User]:
    return [User(**row) for row in db.execute(users.select()).mappings()]


def persona_named(db: sa.Connection, user: str, name: str) -> str | None:
    return db.scalars(sa.select(personae.c.id).filter_by(user=user, name=name.lower())).first()


def keys_of(db: sa.Connection, ids: Collection[str]) -> dict[str, bytes]:
    return {row.id: row.key for row in db.execute(personae.select().where(personae.c.id.in_(ids)))}


def user_of(db: sa.Connection, persona: str) -> str | None:
    return db.scalars(sa.select(personae.c.user).filter_by(id=persona)).first()


def persona_name(db: sa.Connection, persona: str) -> str | None:
    return db.scalars(sa.select(personae.c.name).filter_by(id=persona)).first()


def place(db: sa.Connection, persona: str, door: str) -> Place | None:
    row = db.execute(places.select().filter_by(persona=persona, door=door)).first()
    return Place(row.search, row.last_shown) if row else None


def save_place(db: sa.Connection, persona: str, door: str, at: Place) -> None:
    row = {"persona": persona, "door": door, "search": at.search, "last_shown": at.last_shown}
    upsert(db, places, row)
