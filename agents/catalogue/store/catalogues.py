"""The catalogues that everyone can browse."""

from dataclasses import dataclass, replace
from typing import Literal

import sqlalchemy as sa

from agents.catalogue.store import tables
from agents.catalogue.store.tables import catalogues
from agents.runtime.database import upsert


@dataclass(frozen=True)
class Entry:
    name: str
    source: Literal["file", "upload", "shop"]
    # Tells whether the source must be read again: a file's size and time, or a feed's day.
    stamp: str = ""
    edition: str | None = None
    fault: str | None = None
    products: int = 0


def entries(db: sa.Connection) -> dict[str, Entry]:
    rows = db.execute(catalogues.select().order_by(catalogues.c.name)).mappings()
    return {row["name"]: Entry(**row) for row in rows}


def save(db: sa.Connection, entry: Entry, edition: str | None = None) -> None:
    if edition is not None:
        entry = replace(entry, edition=tables.keep_text(db, edition))
    upsert(db, catalogues, vars(entry))
    tables.sweep(db)


def remove(db: sa.Connection, name: str) -> None:
    """Logs, carts and trees stay, since a file that is being replaced is gone for a moment."""
    db.execute(catalogues.delete().filter_by(name=name))
    tables.sweep(db)
