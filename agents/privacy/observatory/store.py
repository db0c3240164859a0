"""Whose personae are whose."""

import sqlalchemy as sa

from agents.privacy.store import personae


def personae_of(db: sa.Connection, user: str) -> frozenset[str]:
    return frozenset(db.scalars(sa.select(personae.c.id).filter_by(user=user)))
