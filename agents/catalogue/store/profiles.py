"""Each persona's logs, whether it shares them, and the recipe of its tree for each catalogue."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from agents.catalogue.dialogue.state import Event
from agents.catalogue.recipes import Recipe
from agents.catalogue.store import tables
from agents.catalogue.store.tables import logs, sharers, trees
from agents.runtime.database import upsert


def log(db: sa.Connection, persona: str, catalogue: str, product: str, event: Event) -> None:
    key = {"persona": persona, "catalogue": catalogue, "product": product, "event": event}
    if not db.execute(logs.update().filter_by(**key).values(count=logs.c["count"] + 1)).rowcount:
        db.execute(logs.insert(), key | {"count": 1})


def scores(
    db: sa.Connection, catalogue: str, weights: Mapping[str, float], persona: str | None
) -> dict[str, dict[str, float]]:
    """Equation 1, by persona and product: for one persona, or else for all who share."""
    whose = logs.c.persona == persona if persona else logs.c.persona.in_(sharers.select())
    found: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    chosen = logs.select().filter_by(catalogue=catalogue).where(whose).order_by(*logs.primary_key)
    for row in db.execute(chosen).mappings():
        found[row["persona"]][row["product"]] += weights[row["event"]] * row["count"]
    return dict(found)


def is_sharing(db: sa.Connection, persona: str) -> bool:
    return db.scalar(sharers.select().filter_by(persona=persona)) is not None


def set_sharing(db: sa.Connection, persona: str, sharing: bool) -> None:
    db.execute(sharers.delete().filter_by(persona=persona))
    if sharing:
        db.execute(sharers.insert(), {"persona": persona})


def recipe_in(row: sa.Row[Any]) -> Recipe:
    return Recipe(row.edition, row.method, row.scores, row.document)


def recipe(db: sa.Connection, persona: str, catalogue: str) -> Recipe | None:
    row = db.execute(trees.select().filter_by(persona=persona, catalogue=catalogue)).first()
    return recipe_in(row) if row else None


def customers(db: sa.Connection, catalogue: str) -> list[str]:
    return list(db.scalars(sa.select(trees.c.persona).filter_by(catalogue=catalogue)))


def save_recipe(
    db: sa.Connection, persona: str, catalogue: str, new: Recipe, document: str | None = None
) -> None:
    if document is not None:
        new = replace(new, document=tables.keep_text(db, document))
    upsert(db, trees, {"persona": persona, "catalogue": catalogue, **vars(new)})
    tables.sweep(db)
