"""Which personae have opted in to learning together, and what each brings."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from agents.learning.store import contributors, likes, profiles
from agents.runtime.database import upsert
from ontology.shopping import Hit
from ontology.taste import Liked

LIKES_KEPT = 200


def consents(db: sa.Connection, persona: str) -> bool:
    return db.execute(contributors.select().filter_by(persona=persona)).first() is not None


def consent(db: sa.Connection, persona: str, given: bool) -> bool:
    """Returns whether that is a change."""
    if given == consents(db, persona):
        return False
    joining = contributors.insert().values(persona=persona)
    db.execute(joining if given else contributors.delete().filter_by(persona=persona))
    return True


def add_likes(db: sa.Connection, persona: str, hits: Iterable[Hit], at: datetime) -> None:
    for hit in hits:
        item = Liked(shop=hit.shop, title=hit.offer.title, url=hit.offer.url, brand=hit.offer.brand)
        upsert(db, likes, {"persona": persona, "item": item.model_dump_json(), "at": at})
    newest_first = sa.select(likes.c.item).filter_by(persona=persona).order_by(likes.c.at.desc())
    old = likes.c.item.in_(newest_first.offset(LIKES_KEPT))
    db.execute(likes.delete().filter_by(persona=persona).where(old))


def liked_by(db: sa.Connection, persona: str) -> list[Liked]:
    items = db.scalars(sa.select(likes.c.item).filter_by(persona=persona))
    return [Liked.model_validate_json(item) for item in items]


def of_all(db: sa.Connection) -> tuple[dict[str, Any], dict[str, list[Liked]]]:
    """Each contributor's profile, and what it opened or bought."""
    shared = profiles.c.persona.in_(sa.select(contributors.c.persona))
    rows = db.execute(profiles.select().filter_by(learner="taste").where(shared))
    states = {row.persona: row.state for row in rows}
    return states, {persona: liked_by(db, persona) for persona in states}
