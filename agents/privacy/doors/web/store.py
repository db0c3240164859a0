"""Who is logged in at which browser, and how far each persona has read its alerts."""

import secrets
from datetime import datetime, timedelta

import sqlalchemy as sa

from agents.privacy.store import User, digest, metadata, users
from agents.runtime.database import Instant, upsert

SESSION_LIFETIME = timedelta(days=30)
TICKET_LIFETIME = timedelta(hours=1)
# A login link's ticket is kept like a session, under a key that no cookie can match.
_TICKET = "ticket:"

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
    session = secrets.token_urlsafe(32)
    _grant(db, digest(session), user, now, SESSION_LIFETIME)
    return session


def user_of(db: sa.Connection, session: str, now: datetime) -> User | None:
    return _holder(db, digest(session), now)


def issue_ticket(db: sa.Connection, name: str, now: datetime) -> str:
    user = User(**db.execute(sa.select(users).filter_by(name=name)).mappings().one())
    ticket = secrets.token_hex(16)
    _grant(db, _TICKET + digest(ticket), user, now, TICKET_LIFETIME)
    return ticket


def ticket_holder(db: sa.Connection, ticket: str, now: datetime) -> User | None:
    return _holder(db, _TICKET + digest(ticket), now)


def spend_ticket(db: sa.Connection, ticket: str, now: datetime) -> User | None:
    user = ticket_holder(db, ticket, now)
    db.execute(sessions.delete().filter_by(digest=_TICKET + digest(ticket)))
    return user


def _grant(db: sa.Connection, key: str, user: User, now: datetime, lifetime: timedelta) -> None:
    db.execute(sessions.delete().where(sessions.c.expires <= now))
    row = {"digest": key, "user": user.name, "token_digest": user.token_digest}
    db.execute(sessions.insert(), row | {"expires": now + lifetime})


def _holder(db: sa.Connection, key: str, now: datetime) -> User | None:
    current = sessions.c.token_digest.is_not_distinct_from(users.c.token_digest)
    live = (sessions.c.digest == key, sessions.c.expires > now, current)
    row = db.execute(sa.select(users).join(sessions).where(*live)).mappings().first()
    return User(**row) if row else None


def end_session(db: sa.Connection, session: str) -> None:
    db.execute(sessions.delete().filter_by(digest=digest(session)))


def read_to(db: sa.Connection, persona: str) -> int:
    return db.scalar(sa.select(read_marks.c.alert).filter_by(persona=persona)) or 0


def mark_read(db: sa.Connection, persona: str, alert: int) -> None:
    if alert > read_to(db, persona):
        upsert(db, read_marks, {"persona": persona, "alert": alert})
