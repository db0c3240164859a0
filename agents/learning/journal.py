"""A persona's latest changes of taste, from which a removal is undone by replaying the rest."""

from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from agents.learning.learner import Reaction
from agents.learning.store import steps
from ontology.shopping import Feedback
from ontology.taste import Correct

STEPS_KEPT = 50


@dataclass(frozen=True)
class Step:
    number: int
    change: Feedback | Correct
    reactions: list[tuple[int, Reaction]]


def add(
    db: sa.Connection,
    learner: str,
    change: Feedback | Correct,
    reactions: dict[int, Reaction],
    before: dict[str, Any] | None = None,
) -> None:
    own = {"persona": change.persona, "learner": learner}
    newest_first = sa.select(steps.c.number).filter_by(**own).order_by(steps.c.number.desc())
    db.execute(steps.delete().where(steps.c.number.in_(newest_first.offset(STEPS_KEPT - 1))))
    row = {
        "list": change.search if isinstance(change, Feedback) else None,
        "change": change.model_dump_json(),
        "reactions": list(reactions.items()),
        "before": before,
    }
    db.execute(steps.insert(), own | row)


def read(db: sa.Connection, persona: str, learner: str) -> list[Step]:
    """Oldest first."""
    rows = sa.select(steps.c.number, steps.c.list, steps.c.change, steps.c.reactions)
    return [
        Step(number, (Feedback if shown else Correct).model_validate_json(change), reactions)
        for number, shown, change, reactions in db.execute(
            rows.filter_by(persona=persona, learner=learner).order_by(steps.c.number)
        )
    ]


def rewind(db: sa.Connection, later: list[Step]) -> dict[str, Any]:
    """Drops these steps, of which the first is a removal. Returns the profile before it."""
    before: dict[str, Any] = db.scalars(
        sa.select(steps.c.before).filter_by(number=later[0].number)
    ).one()
    db.execute(steps.delete().where(steps.c.number.in_([step.number for step in later])))
    return before
