"""Whose personae are whose, and the secret in the address of each persona's feed."""

import hmac
import secrets

import sqlalchemy as sa

from agents.privacy.store import digest, personae

feeds = sa.Table(
    "feeds",
    personae.metadata,
    sa.Column(
        "persona", sa.Text, sa.ForeignKey("personae.id", ondelete="CASCADE"), primary_key=True
    ),
    sa.Column("secret", sa.Text, nullable=False),
)


def personae_of(db: sa.Connection, user: str) -> frozenset[str]:
    return frozenset(db.scalars(sa.select(personae.c.id).filter_by(user=user)))


def feed_secret(db: sa.Connection, persona: str) -> str:
    """Made at the first asking, so that nobody has a feed who never wanted one."""
    secret = db.scalar(sa.select(feeds.c.secret).filter_by(persona=persona))
    if secret is None:
        secret = secrets.token_urlsafe(24)
        db.execute(feeds.insert(), {"persona": persona, "secret": secret})
    return str(secret)


def revoke_feed(db: sa.Connection, persona: str) -> bool:
    return bool(db.execute(feeds.delete().filter_by(persona=persona)).rowcount)


def feed_persona(db: sa.Connection, secret: str) -> str | None:
    given = digest(secret)
    rows = db.execute(feeds.select()).all()
    return next(
        (row.persona for row in rows if hmac.compare_digest(digest(row.secret), given)), None
    )
