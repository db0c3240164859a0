"""Who is logged in at which browser, and how far each persona has read its alerts."""

import secrets
from datetime import datetime, timedelta

import sqlalchemy as sa

from agents.privacy.store import User, digest, metadata, users
from agents.runtime.database import Instant, upsert

SESSION_LIFETIME = timedelta(days=30)

sessions = sa.Table(
    "sessions",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("user", sa.Text, sa.ForeignKey("users.name", ondelete="CASCADE"), nullable=False),
    # Of the token that the user had then. A new token ends all sessions.
    sa.Column("token_digest", sa.Text),
    sa.Column("expires", Instant, nullable=False),
)
read_marks = sa.Table(
    "read_marks",
    metadata,
    sa.Column(
        "persona", sa.Text, sa.ForeignKey("personae.id", ondelete="CASCADE"), primary_key=True
    ),
    sa.Column("alert", sa.BigInteger, nullable=False),
)


def begin_session(db: sa.Connection, user: User, now: datetime) -> str:
    db.execute(sessions.delete().where(sessions.c.expires <= now))
    session = secrets.token_urlsafe(32)
    row = {"digest": digest(session), "user": user.name, "token_digest": user.token_digest}
    db.execute(sessions.insert(), row | {"expires": now + SESSION_LIFETIME})
    return session


def user_of(db: sa.Connection, session: str, now: datetime) -> User | None:
    current = sessions.c.token_digest.is_not_distinct_from(users.c.token_digest)
    live = (sessions.c.digest == digest(session), sessions.c.expires > now, current)
    row = db.execute(sa.select(users).join(sessions).where(*live)).mappings().first()
    return User(**row) if row else None


def end_session(db: sa.Connection, session: str) -> None:
    db.execute(sessions.delete().filter_by(digest=digest(session)))


def read_to(db: sa.Connection, persona: str) -> int:
    return db.scalar(sa.select(read_marks.c.alert).filter_by(persona=persona)) or 0


def mark_read(db: sa.Connection, persona: str, alert: int) -> None:
    if alert > read_to(db, persona):
        upsert(db, read_marks, {"persona": persona, "alert": alert})
