"""What a database holds of someone, found from its schema, so that a new table cannot be missed.

A row is a persona's if its `persona` column says so, or if it refers to a row that is.
"""

import json
from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import Any

import sqlalchemy as sa

from ontology.personae import Holdings, Position

PAGE_CHARACTERS = 500_000
Selections = Mapping[str, sa.Select[Any]]


def has_personae(db: sa.Connection) -> bool:
    tables = sa.inspect(db).get_multi_columns().values()
    return any(column["name"] == "persona" for columns in tables for column in columns)


def erase(db: sa.Connection, persona: str) -> None:
    for table, condition in reversed(_owned(db, "persona", persona).items()):
        db.execute(table.delete().where(condition))


def selections(db: sa.Connection, column: str, value: str, root: str | None = None) -> Selections:
    """By table, the rows that have this value, in `root` or anywhere, and those under them."""
    return {
        table.name: table.select().where(condition).order_by(*table.primary_key)
        for table, condition in _owned(db, column, value, root).items()
    }


def page(db: sa.Connection, persona: str, start: Position, more: Selections) -> Holdings:
    tables: dict[str, list[dict[str, Any]]] = {}
    room = PAGE_CHARACTERS
    for name, rows in sorted({**selections(db, "persona", persona), **more}.items()):
        if name < start.table:
            continue
        first = start.row if name == start.table else 0
        with db.execute(rows.offset(first)) as found:
            for number, row in enumerate(found, first):
                if room <= 0:
                    return Holdings(tables=tables, next=Position(table=name, row=number))
                tables.setdefault(name, []).append(record := as_json(row))
                room -= len(json.dumps(record))
    return Holdings(tables=tables)


def as_json(row: sa.Row[Any]) -> dict[str, Any]:
    return {str(name): _plain(value) for name, value in row._asdict().items()}


def _plain(value: object) -> object:
    match value:
        case bytes():
            return b64encode(value).decode()
        case datetime():
            return value.replace(tzinfo=UTC).isoformat()
        case date():
            return value.isoformat()
        case str() if value.startswith('{"'):
            with suppress(ValueError):
                return json.loads(value)
    return value


def _owned(
    db: sa.Connection, column: str, value: str, root: str | None = None
) -> dict[sa.Table, sa.ColumnElement[bool]]:
    """Each table comes after those that it refers to."""
    schema = sa.MetaData()
    schema.reflect(db)
    owned: dict[sa.Table, sa.ColumnElement[bool]] = {}
    for table in schema.sorted_tables:
        if column in table.c and root in (None, table.name):
            owned[table] = table.c[column] == value
        elif links := [key for key in table.foreign_keys if key.column.table in owned]:
            owned[table] = sa.or_(
                *(k.parent.in_(sa.select(k.column).where(owned[k.column.table])) for k in links)
            )
    return owned
