"""Invitations, API tokens and paired phones. Of each secret, only a digest is kept."""

import secrets
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import sqlalchemy as sa

from agents.privacy import store
from agents.privacy.schema import of_user
from agents.privacy.store import User, digest, metadata, users
from agents.runtime.database import Instant, upsert
from behaviours.errors import Refused

INVITATION_LIFETIME = timedelta(days=7)
MAX_TOKENS = 100

invitations = sa.Table(
    "invitations",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("expires", Instant, nullable=False),
)
tokens = sa.Table(
    "tokens",
    metadata,
    of_user(),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("made", Instant, nullable=False),
)
phones = sa.Table(
    "phones", metadata, of_user(), sa.Column("jid", sa.Text, nullable=False, unique=True)
)


@dataclass(frozen=True)
class Roll:
    """Everybody who may come in, by what they show at a door."""

    by_name: dict[str, User]
    by_jid: dict[str, User]
    by_digest: dict[str, User]
    # Apart from `by_jid`: the same address on another server is somebody else.
    by_phone: dict[str, User]


def roll(db: sa.Connection) -> Roll:
    named = {user.name: user for user in store.all_users(db)}
    logins = {user.token_digest: user for user in named.values() if user.token_digest}
    programs = {
        row.digest: replace(named[row.user], via="token") for row in db.execute(tokens.select())
    }
    return Roll(
        named,
        {user.jid: user for user in named.values() if user.jid},
        logins | programs,
        {row.jid: replace(named[row.user], via="phone") for row in db.execute(phones.select())},
    )


def invite(db: sa.Connection, name: str, now: datetime) -> str:
    """Replaces any earlier invitation of that name."""
    if db.scalar(sa.select(users.c.name).filter_by(name=name)):
        raise Refused("conflict", f"there is a user named {name} already")
    code, expires = secrets.token_urlsafe(24), now + INVITATION_LIFETIME
    db.execute(invitations.delete().where(invitations.c.expires <= now))
    upsert(db, invitations, {"name": name, "digest": digest(code), "expires": expires})
    return code


def invited(db: sa.Connection, now: datetime) -> dict[str, datetime]:
    rows = db.execute(invitations.select().where(invitations.c.expires > now).order_by("name"))
    return {row.name: row.expires for row in rows}


def invitee(db: sa.Connection, code: str, now: datetime) -> str:
    live = sa.select(invitations.c.name).where(invitations.c.expires > now)
    if name := db.scalar(live.filter_by(digest=digest(code))):
        return str(name)
    raise Refused("not-found", "that invitation was used or has run out; ask for a new one")


def uninvite(db: sa.Connection, name: str) -> bool:
    return bool(db.execute(invitations.delete().filter_by(name=name)).rowcount)


def admit(db: sa.Connection, code: str, jid: str | None, now: datetime) -> str:
    """Uses the invitation up, and returns the new user's login token."""
    name, token = invitee(db, code, now), secrets.token_hex(16)
    uninvite(db, name)
    store.enrol(db, name, jid, token)
    return token


def renew_login(db: sa.Connection, user: str) -> str:
    token = secrets.token_hex(16)
    db.execute(users.update().filter_by(name=user).values(token_digest=digest(token)))
    return token


def lock_out(db: sa.Connection, user: str) -> None:
    """Sessions end with the login token that began them."""
    db.execute(users.update().filter_by(name=user).values(token_digest=None, jid=None))
    db.execute(tokens.delete().filter_by(user=user))
    unpair(db, user)


def tokens_of(db: sa.Connection, user: str) -> dict[str, datetime]:
    rows = db.execute(tokens.select().filter_by(user=user).order_by("name"))
    return {row.name: row.made for row in rows}


def add_token(db: sa.Connection, user: str, name: str, now: datetime) -> str:
    taken, token = tokens_of(db, user), secrets.token_hex(16)
    if name in taken:
        raise Refused("conflict", f'you already have a token named "{name}"')
    if len(taken) >= MAX_TOKENS:
        raise Refused("invalid", f"you have {MAX_TOKENS} tokens already; revoke one first")
    db.execute(tokens.insert(), {"user": user, "name": name, "digest": digest(token), "made": now})
    return token


def revoke_token(db: sa.Connection, user: str, name: str) -> None:
    if not db.execute(tokens.delete().filter_by(user=user, name=name)).rowcount:
        raise Refused("not-found", f'you have no token named "{name}"; "tokens" lists them')


def pair(db: sa.Connection, user: str, jid: str) -> None:
    upsert(db, phones, {"user": user, "jid": jid})


def unpair(db: sa.Connection, user: str) -> None:
    db.execute(phones.delete().filter_by(user=user))
