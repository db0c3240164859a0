"""Each persona's profile, its latest lists as they were shown, and its reactions to them."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from agents.learning.learner import Reaction
from agents.runtime.database import Instant, upsert
from ontology.comparing import RateTable
from ontology.shopping import Results

LISTS_KEPT = 100

metadata = sa.MetaData()
profiles = sa.Table(
    "profiles",
    metadata,
    sa.Column("persona", sa.Text, primary_key=True),
    sa.Column("learner", sa.Text, primary_key=True),
    sa.Column("state", sa.JSON, nullable=False),
)
lists = sa.Table(
    "lists",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("persona", sa.Text, nullable=False),
    sa.Column("searched_at", Instant, nullable=False),
    sa.Column("results", sa.Text, nullable=False),
    sa.Index("lists_by_persona", "persona", "searched_at"),
)
reactions = sa.Table(
    "reactions",
    metadata,
    sa.Column("list", sa.Text, sa.ForeignKey("lists.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("reaction", sa.Text, primary_key=True),
)
# One row: the table that was last sent or fetched.
rates = sa.Table("rates", metadata, sa.Column("content", sa.Text, nullable=False))


def profile(db: sa.Connection, persona: str, learner: str) -> dict[str, Any] | None:
    return db.scalars(
        sa.select(profiles.c.state).filter_by(persona=persona, learner=learner)
    ).first()


def save_profile(db: sa.Connection, persona: str, learner: str, state: dict[str, Any]) -> None:
    upsert(db, profiles, {"persona": persona, "learner": learner, "state": state})


def save_list(db: sa.Connection, persona: str, results: Results) -> None:
    newest_first = sa.select(lists.c.id).filter_by(persona=persona)
    newest_first = newest_first.order_by(lists.c.searched_at.desc())
    db.execute(lists.delete().where(lists.c.id.in_(newest_first.offset(LISTS_KEPT - 1))))
    row = {"id": results.id, "persona": persona, "searched_at": results.searched_at}
    db.execute(lists.insert(), row | {"results": results.model_dump_json(exclude_defaults=True)})


def shown_list(db: sa.Connection, persona: str, id_: str) -> Results | None:
    stored = db.scalar(sa.select(lists.c.results).filter_by(id=id_, persona=persona))
    return None if stored is None else Results.model_validate_json(stored)


def reactions_to(db: sa.Connection, id_: str) -> set[tuple[int, Reaction]]:
    return {
        (row.position, row.reaction) for row in db.execute(reactions.select().filter_by(list=id_))
    }


def add_reactions(db: sa.Connection, id_: str, new: Mapping[int, Reaction]) -> None:
    rows = [{"list": id_, "position": index, "reaction": kind} for index, kind in new.items()]
    db.execute(reactions.insert(), rows)


def rate_table(db: sa.Connection) -> RateTable | None:
    stored = db.scalar(sa.select(rates.c.content))
    return None if stored is None else RateTable.model_validate_json(stored)


def save_rate_table(db: sa.Connection, table: RateTable) -> None:
    db.execute(rates.delete())
    db.execute(rates.insert(), {"content": table.model_dump_json()})
