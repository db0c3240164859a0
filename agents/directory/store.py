"""Leases are kept, so that a restarted directory knows every shop at once."""

from collections.abc import Collection

import sqlalchemy as sa
from alembic.operations import Operations

from agents.directory.registry import Lease
from agents.runtime.database import Instant, upsert
from ontology.management import Entry

metadata = sa.MetaData()
leases = sa.Table(
    "leases",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("entry", sa.Text, nullable=False),
    sa.Column("expires", Instant, nullable=False),
)


def _create_leases(op: Operations) -> None:
    op.create_table(
        "leases",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("entry", sa.Text, nullable=False),
        sa.Column("expires", sa.DateTime, nullable=False),
    )


MIGRATIONS = (_create_leases,)


def load(db: sa.Connection) -> list[Lease]:
    rows = db.execute(leases.select())
    return [Lease(row.name, Entry.model_validate_json(row.entry), row.expires) for row in rows]


def save(db: sa.Connection, lease: Lease) -> None:
    entry = lease.entry.model_dump_json(exclude_defaults=True)
    upsert(db, leases, {"name": lease.name, "entry": entry, "expires": lease.expires})


def delete(db: sa.Connection, names: Collection[str]) -> None:
    db.execute(leases.delete().where(leases.c.name.in_(names)))
