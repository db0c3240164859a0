import sqlalchemy as sa

from agents.privacy.store import personae


def all_personae(db: sa.Connection) -> set[str]:
    return set(db.scalars(sa.select(personae.c.id)))
