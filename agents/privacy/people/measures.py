"""What the owner has done to personae: who is suspended, and the record that their users see."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import sqlalchemy as sa

from agents.privacy.schema import of_user
from agents.privacy.store import metadata, personae
from agents.runtime.database import Instant, upsert
from behaviours.errors import Refused

SHORT_ID = 12
Kind = Literal["suspended", "reinstated", "unmasked"]

suspensions = sa.Table(
    "suspensions",
    metadata,
    sa.Column(
        "persona", sa.Text, sa.ForeignKey("personae.id", ondelete="CASCADE"), primary_key=True
    ),
    # The watches that were running, as JSON, so that those the user had paused stay paused.
    sa.Column("watches", sa.Text, nullable=False),
)
measures = sa.Table(
    "measures",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    of_user(primary_key=False),
    sa.Column("persona", sa.Text, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("at", Instant, nullable=False),
)


@dataclass(frozen=True)
class Subject:
    id: str
    user: str
    name: str


@dataclass(frozen=True)
class Measure:
    persona: str  # its name at the time
    kind: Kind
    reason: str
    at: datetime

    def __str__(self) -> str:
        told = f'The owner {self.kind} your persona "{self.persona}" on {self.at:%Y-%m-%d}'
        learned = ", and so learned that it is yours" * (self.kind == "unmasked")
        return f"{told}{learned}." + (f" Reason: {self.reason}" if self.reason else "")


def subject(db: sa.Connection, start_of_id: str) -> Subject:
    rows = db.execute(personae.select().where(personae.c.id.startswith(start_of_id))).all()
    if len(rows) != 1:
        raise Refused("not-found", 'no one persona of this door has that id; see "activity"')
    return Subject(rows[0].id, rows[0].user, rows[0].name)


def suspended(db: sa.Connection) -> dict[str, list[int]]:
    return {row.persona: json.loads(row.watches) for row in db.execute(suspensions.select())}


def suspend(db: sa.Connection, persona: str, watches: Collection[int]) -> None:
    halted = sorted({*suspended(db).get(persona, ()), *watches})
    upsert(db, suspensions, {"persona": persona, "watches": json.dumps(halted)})


def reinstate(db: sa.Connection, persona: str) -> None:
    db.execute(suspensions.delete().filter_by(persona=persona))


def record(db: sa.Connection, user: str, measure: Measure) -> None:
    db.execute(measures.insert(), {"user": user, **vars(measure)})


def record_of(db: sa.Connection, user: str) -> list[Measure]:
    rows = db.execute(measures.select().filter_by(user=user).order_by(measures.c.id.desc()))
    return [Measure(row.persona, row.kind, row.reason, row.at) for row in rows]
