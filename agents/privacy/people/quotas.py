"""How much a user may have or do. The owner has no quotas."""

from typing import Literal

import sqlalchemy as sa

from agents.privacy.schema import metadata, of_user
from agents.runtime.context import OWNER
from agents.runtime.database import upsert
from behaviours.errors import Refused

Kind = Literal["searches", "watches", "personae", "channels"]
DEFAULTS: dict[Kind, int] = {"searches": 1000, "watches": 5000, "personae": 30, "channels": 20}

quotas = sa.Table(
    "quotas",
    metadata,
    of_user(),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("most", sa.Integer, nullable=False),
)


def of(db: sa.Connection, user: str) -> dict[Kind, int]:
    if user == OWNER:
        return {}
    own = db.execute(quotas.select().filter_by(user=user))
    return DEFAULTS | {row.kind: row.most for row in own}


def change(db: sa.Connection, user: str, changes: dict[Kind, int]) -> dict[Kind, int]:
    for kind, most in changes.items():
        upsert(db, quotas, {"user": user, "kind": kind, "most": most})
    return of(db, user)


def worded(kind: Kind, most: int) -> str:
    return f"{kind}{' a day' * (kind == 'searches')}: {most:,}"


def check(limits: dict[Kind, int], kind: Kind, wanted: int) -> None:
    if wanted > limits.get(kind, wanted):
        why = f"that would pass your quota ({worded(kind, limits[kind])}); the owner can raise it"
        raise Refused("busy", why)
