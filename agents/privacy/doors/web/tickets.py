"""Signatures, and the link that logs in."""

import hmac
from collections.abc import Iterable
from datetime import datetime, timedelta

from agents.privacy import store

LINK_LIFETIME = timedelta(hours=1)


def signature(key: str, message: str) -> str:
    return hmac.new(key.encode(), message.encode(errors="replace"), "sha256").hexdigest()[:32]


def same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


def login_link(address: str, token: str, now: datetime) -> str:
    """It holds no token, since links end up in logs and in the browser's history."""
    expiry = str(int((now + LINK_LIFETIME).timestamp()))
    return f"{address}/login/{expiry}-{signature(store.digest(token), expiry)}"


def holder(ticket: str, users: Iterable[store.User], now: datetime) -> store.User | None:
    """Whom the last part of a link logs in."""
    expiry, _, signed = ticket.partition("-")
    for user in users:
        if user.token_digest and same(signed, signature(user.token_digest, expiry)):
            return user if now.timestamp() < int(expiry) else None
    return None
