"""The tables, and what concerns all of them."""

from hashlib import sha256
from typing import Any

import sqlalchemy as sa

from agents.runtime import holdings
from agents.runtime.database import upsert

metadata = sa.MetaData()


def _table(name: str, keys: str, texts: str, *others: sa.schema.SchemaItem) -> sa.Table:
    columns = [sa.Column(key, sa.Text, primary_key=True) for key in keys.split()]
    columns += [sa.Column(text, sa.Text) for text in texts.split()]
    return sa.Table(name, metadata, *columns, *others)


# Editions of catalogues and PMML documents, by their digest, for as long as a row refers to them.
texts = _table("texts", "id", "content")
catalogues = _table(
    "catalogues", "name", "source stamp edition fault", sa.Column("products", sa.Integer)
)
logs = _table("logs", "persona catalogue product event", "", sa.Column("count", sa.Integer))
sharers = _table("sharers", "persona", "")
trees = _table("trees", "persona catalogue", "edition method scores document")
dialogues = _table("dialogues", "persona", "catalogue edition method scores document search state")
carts = _table("carts", "persona catalogue", "", sa.Column("products", sa.JSON))
bookings = _table(
    "bookings", "reference", "persona catalogue product name", sa.Column("at", sa.DateTime)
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
