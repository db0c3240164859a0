"""Each persona's presses. Counts are made from them again when a device is next used."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import NamedTuple

import sqlalchemy as sa
from alembic.operations import Operations

from agents.navigation.autopilot import Budget
from agents.navigation.pilot import Entry
from agents.runtime.database import upsert
from ontology.navigation import DeviceRecord, NavigationProfile, SetNavigation


def _create_tables(op: Operations) -> None:
    op.create_table(
        "choices",
        sa.Column("persona", sa.Text, primary_key=True),
        sa.Column("autopilot", sa.Boolean),
        sa.Column("sharing", sa.Boolean),
    )
    op.create_table(
        "devices",
        sa.Column("persona", sa.Text, primary_key=True),
        sa.Column("device", sa.Text, primary_key=True),
        sa.Column("budget", sa.JSON, nullable=False),
        sa.Column("weights", sa.LargeBinary),
    )
    op.create_table(
        "history",
        sa.Column("persona", sa.Text, primary_key=True),
        sa.Column("device", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("event", "key", "place")),
    )


MIGRATIONS = (_create_tables,)

metadata = sa.MetaData()
choices = sa.Table(
    "choices",
    metadata,
    sa.Column("persona", sa.Text, primary_key=True),
    sa.Column("autopilot", sa.Boolean),
    sa.Column("sharing", sa.Boolean),
)
devices = sa.Table(
    "devices",
    metadata,
    sa.Column("persona", sa.Text, primary_key=True),
    sa.Column("device", sa.Text, primary_key=True),
    sa.Column("budget", sa.JSON, nullable=False),
    sa.Column("weights", sa.LargeBinary),
)
history = sa.Table(
    "history",
    metadata,
    sa.Column("persona", sa.Text, primary_key=True),
    sa.Column("device", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    *(sa.Column(name, sa.Text, nullable=False) for name in Entry._fields),
)


class Seat(NamedTuple):
    persona: str
    device: str


class Saved(NamedTuple):
    budget: Budget
    weights: bytes | None
    entries: Sequence[Entry]


def load(db: sa.Connection, seat: Seat, most: int) -> Saved:
    row = db.execute(devices.select().filter_by(**seat._asdict())).first()
    if row is None:
        return Saved(Budget.with_advance(), None, ())
    return Saved(Budget(**row.budget), row.weights, _latest(db, seat, most))


def save(db: sa.Connection, changes: Mapping[Seat, Saved], most: int) -> None:
    """Appends the entries, and keeps the latest `most`."""
    for seat, (budget, weights, entries) in changes.items():
        key = seat._asdict()
        upsert(db, devices, {**key, "budget": asdict(budget), "weights": weights})
        last = db.scalar(sa.select(sa.func.max(history.c.number)).filter_by(**key)) or 0
        rows = [{**key, "number": n, **one._asdict()} for n, one in enumerate(entries, last + 1)]
        db.execute(history.insert(), rows)
        too_old = history.c.number <= last + len(rows) - most
        db.execute(history.delete().filter_by(**key).where(too_old))


def shared_histories(db: sa.Connection, device: str, most: int) -> dict[str, list[Entry]]:
    users = sa.select(devices.c.persona).filter_by(device=device)
    willing = sa.select(choices.c.persona).filter_by(sharing=True)
    sharers = db.scalars(willing.where(choices.c.persona.in_(users))).all()
    return {one: _latest(db, Seat(one, device), most // len(sharers)) for one in sharers}


def profile(db: sa.Connection, persona: str) -> NavigationProfile:
    row = db.execute(choices.select().filter_by(persona=persona)).first()
    used = sa.select(devices.c.device, devices.c.budget).filter_by(persona=persona)
    return NavigationProfile(
        autopilot=bool(row and row.autopilot),
        sharing=bool(row and row.sharing),
        devices=tuple(
            DeviceRecord(name=name, presses=it["presses"], acts=it["acts"], wrong=it["wrong"])
            for name, it in db.execute(used.order_by(devices.c.device))
        ),
    )


def choose(db: sa.Connection, wanted: SetNavigation) -> NavigationProfile:
    if len(given := wanted.model_dump(exclude_none=True)) > 1:
        upsert(db, choices, given)
    return profile(db, wanted.persona)


def forget(db: sa.Connection, persona: str) -> None:
    for table in (choices, devices, history):
        db.execute(table.delete().filter_by(persona=persona))


def _latest(db: sa.Connection, seat: Seat, most: int) -> list[Entry]:
    lines = sa.select(history.c.event, history.c.key, history.c.place).filter_by(**seat._asdict())
    rows = db.execute(lines.order_by(history.c.number.desc()).limit(most)).all()
    return [Entry(*row) for row in reversed(rows)]
