"""Each persona's profile, its latest lists as they were shown, and its reactions to them."""

from collections.abc import Iterable, Mapping
from typing import Any

import sqlalchemy as sa

from agents.learning.learner import Reaction
from agents.runtime.database import Instant, upsert
from ontology.comparing import RateTable
from ontology.shopping import Results
from ontology.taste import Rule

LISTS_KEPT = 100

metadata = sa.MetaData()
profiles = sa.Table(
    "profiles",
    metadata,
    sa.Column("persona", sa.Text, primary_key=True),
    sa.Column("learner", sa.Text, primary_key=True),
    sa.Column("state", sa.JSON, nullable=False),
    sa.Column("revision", sa.Text),
)
lists = sa.Table(
    "lists",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("persona", sa.Text, nullable=False),
    sa.Column("searched_at", Instant, nullable=False),
    sa.Column("results", sa.Text, nullable=False),
    # The weights and rules by which it was ranked.
    sa.Column("basis", sa.JSON),
    sa.Index("lists_by_persona", "persona", "searched_at"),
)
reactions = sa.Table(
    "reactions",
    metadata,
    sa.Column("list", sa.Text, sa.ForeignKey("lists.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("reaction", sa.Text, primary_key=True),
)
rules = sa.Table(
    "rules",
    metadata,
    sa.Column("persona", sa.Text, primary_key=True),
    sa.Column("subject", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("stance", sa.Text, nullable=False),
)
steps = sa.Table(
    "steps",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("persona", sa.Text, nullable=False),
    sa.Column("learner", sa.Text, nullable=False),
    sa.Column("list", sa.Text),
    sa.Column("change", sa.Text, nullable=False),
    sa.Column("reactions", sa.JSON, nullable=False),
    # For a removal, the profile as it was.
    sa.Column("before", sa.JSON),
    sa.Index("steps_by_persona", "persona"),
)
contributors = sa.Table("contributors", metadata, sa.Column("persona", sa.Text, primary_key=True))
likes = sa.Table(
    "likes",
    metadata,
    sa.Column("persona", sa.Text, primary_key=True),
    sa.Column("item", sa.Text, primary_key=True),
    sa.Column("at", Instant, nullable=False),
)
# One row: the table that was last sent or fetched.
rates = sa.Table("rates", metadata, sa.Column("content", sa.Text, nullable=False))


def profile(db: sa.Connection, persona: str, learner: str) -> dict[str, Any] | None:
    return db.scalars(
        sa.select(profiles.c.state).filter_by(persona=persona, learner=learner)
    ).first()


def revision(db: sa.Connection, persona: str, learner: str) -> str | None:
    return db.scalars(
        sa.select(profiles.c.revision).filter_by(persona=persona, learner=learner)
    ).first()


def save_profile(
    db: sa.Connection, persona: str, learner: str, state: Mapping[str, Any], revision: str
) -> None:
    row = {"persona": persona, "learner": learner, "state": state, "revision": revision}
    upsert(db, profiles, row)


def save_list(db: sa.Connection, persona: str, results: Results, basis: Mapping[str, Any]) -> None:
    """Drops the oldest lists, except those that an undoing may have to learn from again."""
    newest_first = sa.select(lists.c.id).filter_by(persona=persona)
    old = newest_first.order_by(lists.c.searched_at.desc()).offset(LISTS_KEPT - 1)
    needed = sa.exists().where(steps.c.persona == persona, steps.c.list == lists.c.id)
    db.execute(lists.delete().where(lists.c.id.in_(old), ~needed))
    row = {"id": results.id, "persona": persona, "searched_at": results.searched_at, "basis": basis}
    db.execute(lists.insert(), row | {"results": results.model_dump_json(exclude_defaults=True)})


def list_ids(db: sa.Connection, persona: str) -> list[str]:
    return list(db.scalars(sa.select(lists.c.id).filter_by(persona=persona)))


def basis_of(db: sa.Connection, id_: str) -> dict[str, Any] | None:
    return db.scalars(sa.select(lists.c.basis).filter_by(id=id_)).first()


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


def drop_reactions(db: sa.Connection, id_: str, old: Iterable[tuple[int, Reaction]]) -> None:
    which = sa.tuple_(reactions.c.position, reactions.c.reaction).in_([*map(tuple, old)])
    db.execute(reactions.delete().filter_by(list=id_).where(which))


def rules_of(db: sa.Connection, persona: str) -> list[Rule]:
    rows = db.execute(rules.select().filter_by(persona=persona).order_by(rules.c.name))
    return [Rule(subject=row.subject, name=row.name, stance=row.stance) for row in rows]


def save_rules(db: sa.Connection, persona: str, held: Iterable[Rule]) -> None:
    db.execute(rules.delete().filter_by(persona=persona))
    if rows := [{"persona": persona, **rule.model_dump()} for rule in held]:
        db.execute(rules.insert(), rows)


def erase_taste(db: sa.Connection, persona: str) -> None:
    own = sa.select(lists.c.id).filter_by(persona=persona)
    db.execute(reactions.delete().where(reactions.c.list.in_(own)))
    db.execute(lists.update().filter_by(persona=persona).values(basis=None))
    for table in (profiles, steps, likes):
        db.execute(table.delete().filter_by(persona=persona))


def rate_table(db: sa.Connection) -> RateTable | None:
    stored = db.scalar(sa.select(rates.c.content))
    return None if stored is None else RateTable.model_validate_json(stored)


def save_rate_table(db: sa.Connection, table: RateTable) -> None:
    db.execute(rates.delete())
    db.execute(rates.insert(), {"content": table.model_dump_json()})
