"""The personae whose watches are checked at the private level."""

import sqlalchemy as sa

from agents.monitor.store import private_personae, watches
from ontology.privacy_levels import SetLevel

IS_PRIVATE = watches.c.persona.in_(sa.select(private_personae.c.persona)).label("private")


def set_level(db: sa.Connection, asked: SetLevel) -> None:
    db.execute(private_personae.delete().filter_by(persona=asked.persona))
    if asked.level == "private":
        db.execute(private_personae.insert(), {"persona": asked.persona})
