"""Each persona's privacy level. The monitor holds a copy, since it checks watches unasked."""

import asyncio
from weakref import WeakValueDictionary

import sqlalchemy as sa

from agents.privacy.store import metadata, personae
from agents.runtime.database import Database, upsert
from behaviours.request import request
from behaviours.switchboard import Switchboard
from ontology.content import Done
from ontology.privacy_levels import Level, SetLevel
from ontology.roles import Role

levels = sa.Table(
    "levels",
    metadata,
    sa.Column(
        "persona", sa.Text, sa.ForeignKey("personae.id", ondelete="CASCADE"), primary_key=True
    ),
    sa.Column("level", sa.Text, nullable=False),
)
_LEVEL = (
    sa.select(sa.func.coalesce(levels.c.level, "standard"))
    .select_from(personae.outerjoin(levels))
    .where(personae.c.id == sa.bindparam("persona"))
)
_changing: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


def is_private(db: sa.Connection, persona: str) -> bool:
    """Also true of one that is forgotten: a page that is still open may ask for its pictures."""
    return bool(db.scalar(_LEVEL, {"persona": persona}) != "standard")


def bequeath(db: sa.Connection, old: str, new: str) -> None:
    """Only here: telling the monitor at this moment would show it whose heir the new one is."""
    if is_private(db, old):
        start_private(db, new)


def start_private(db: sa.Connection, new: str) -> None:
    db.execute(levels.insert(), {"persona": new, "level": "private"})


async def before_watching(database: Database, board: Switchboard, persona: str) -> None:
    """The monitor has not yet heard of a level that was inherited."""
    async with _changing.setdefault(persona, asyncio.Lock()):
        if await database.run(is_private, persona):
            await request(board, Role.MONITOR, SetLevel(persona=persona, level="private"), Done)


async def change(database: Database, board: Switchboard, persona: str, level: Level) -> None:
    """In such an order that, whatever fails, a persona said to be private has private watches."""
    asked = SetLevel(persona=persona, level=level)
    async with _changing.setdefault(persona, asyncio.Lock()):
        if level == "private":
            await request(board, Role.MONITOR, asked, Done)
        await database.run(upsert, levels, asked.model_dump())
        if level == "standard":
            await request(board, Role.MONITOR, asked, Done)
