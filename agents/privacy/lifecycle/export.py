"""All that the society holds of a user, as one JSON document."""

import re
from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from agents.runtime import holdings
from behaviours.request import query
from behaviours.switchboard import Switchboard
from ontology.personae import KEEPERS, Disclose, Holdings, Position

FORMAT = "shopfolk-export-1"
PATIENCE = timedelta(seconds=60)
# A saved export must not open any door. A channel's address holds its password.
_SECRET = re.compile("key|secret|digest|hash|salt|password|token|code|url")
Tables = dict[str, list[dict[str, Any]]]


def at_the_door(db: sa.Connection, user: str) -> Tables:
    found = {
        name: [_without_secrets(holdings.as_json(row)) for row in db.execute(rows)]
        for name, rows in holdings.selections(db, "name", user, root="users").items()
    }
    return {name: rows for name, rows in found.items() if rows}


async def document(
    board: Switchboard, door: Tables, names: dict[str, str], now: datetime
) -> dict[str, Any]:
    """Whole or not at all: an agent that is down fails it."""
    personae = {
        name: {str(role): await _held(board, role, persona) for role in KEEPERS}
        for persona, name in names.items()
    }
    return {"format": FORMAT, "at": now.isoformat(), "privacy": door, "personae": personae}


async def _held(board: Switchboard, role: str, persona: str) -> Tables:
    tables: Tables = defaultdict(list)
    start: Position | None = Position()
    while start:
        page = await query(board, role, Disclose(persona=persona, start=start), Holdings, PATIENCE)
        for name, rows in page.tables.items():
            tables[name] += rows
        start = page.next
    return dict(tables)


def _without_secrets(row: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in row.items() if not _SECRET.search(name)}
