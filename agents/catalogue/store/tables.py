"""The tables, and what concerns all of them."""

from hashlib import sha256
from typing import Any

import sqlalchemy as sa

from agents.runtime import holdings
from agents.runtime.database import upsert

metadata = sa.MetaData()
# Editions of catalogues and PMML documents, by their digest, for as long as a row refers to them.
texts = sa.Table(
    "texts",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("content", sa.Text, nullable=False),
)
catalogues = sa.Table(
    "catalogues",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("stamp", sa.Text, nullable=False),
    sa.Column("edition", sa.Text),
    sa.Column("fault", sa.Text),
    sa.Column("products", sa.Integer, nullable=False),
)
logs = sa.Table(
    "logs",
    metadata,
    sa.Column("persona", sa.Text, primary_key=True),
    sa.Column("catalogue", sa.Text, primary_key=True),
    sa.Column("product", sa.Text, primary_key=True),
    sa.Column("event", sa.Text, primary_key=True),
    sa.Column("count", sa.Integer, nullable=False),
)
sharers = sa.Table(
    "sharers",
    metadata,
    sa.Column("persona", sa.Text, primary_key=True),
)
trees = sa.Table(
    "trees",
    metadata,
    sa.Column("persona", sa.Text, primary_key=True),
    sa.Column("catalogue", sa.Text, primary_key=True),
    sa.Column("edition", sa.Text, nullable=False),
    sa.Column("method", sa.Text, nullable=False),
    sa.Column("scores", sa.Text, nullable=False),
    sa.Column("document", sa.Text),
)
dialogues = sa.Table(
    "dialogues",
    metadata,
    sa.Column("persona", sa.Text, primary_key=True),
    sa.Column("catalogue", sa.Text, nullable=False),
    sa.Column("edition", sa.Text, nullable=False),
    sa.Column("method", sa.Text, nullable=False),
    sa.Column("scores", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("document", sa.Text),
    sa.Column("search", sa.Text),
)
carts = sa.Table(
    "carts",
    metadata,
    sa.Column("persona", sa.Text, primary_key=True),
    sa.Column("catalogue", sa.Text, primary_key=True),
    sa.Column("products", sa.JSON, nullable=False),
)
bookings = sa.Table(
    "bookings",
    metadata,
    sa.Column("reference", sa.Text, primary_key=True),
    sa.Column("persona", sa.Text, nullable=False),
    sa.Column("catalogue", sa.Text, nullable=False),
    sa.Column("product", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("at", sa.DateTime, nullable=False),
)


def keep_text(db: sa.Connection, content: str) -> str:
    id_ = sha256(content.encode()).hexdigest()
    upsert(db, texts, {"id": id_, "content": content})
    return id_


def text(db: sa.Connection, id_: str) -> str | None:
    return db.scalars(sa.select(texts.c.content).filter_by(id=id_)).first()


def texts_of(persona: str) -> sa.Select[Any]:
    """The trees that it imported, and the hits of the search that it is narrowing down."""
    hits = sa.select(dialogues.c.edition).filter_by(persona=persona)
    own = sa.union(
        hits.where(dialogues.c.search.is_not(None)),
        sa.select(trees.c.document).filter_by(persona=persona),
    )
    return texts.select().where(texts.c.id.in_(own)).order_by(texts.c.id)


def sweep(db: sa.Connection) -> None:
    users = [
        t.c[name]
        for t in (catalogues, trees, dialogues)
        for name in ("edition", "document")
        if name in t.c
    ]
    used = sa.union(*(sa.select(column).where(column.is_not(None)) for column in users))
    db.execute(texts.delete().where(texts.c.id.not_in(used)))


def forget(db: sa.Connection, persona: str) -> None:
    """Erases all that is stored of a persona."""
    holdings.erase(db, persona)
    sweep(db)
