"""Signed and dated proof of who somebody is. A new token voids all of a user's tickets."""

import hmac
import secrets
from collections.abc import Iterable
from datetime import datetime, timedelta

from agents.privacy import store

LINK_LIFETIME = timedelta(hours=1)


def signature(key: str, *parts: str) -> str:
    message = "\n".join(parts).encode(errors="replace")
    return hmac.new(key.encode(), message, "sha256").hexdigest()[:32]


def same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


def issue(token_digest: str, purpose: str, expiry: datetime) -> str:
    claim = f"{int(expiry.timestamp())}-{secrets.token_hex(4)}"
    return f"{claim}-{signature(token_digest, purpose, claim)}"


def holder(
    ticket: str, purpose: str, users: Iterable[store.User], now: datetime
) -> store.User | None:
    claim, _, signed = ticket.rpartition("-")
    for user in users:
        if user.token_digest and same(signed, signature(user.token_digest, purpose, claim)):
            return user if now.timestamp() < int(claim.partition("-")[0]) else None
    return None


def login_link(address: str, token: str, now: datetime) -> str:
    """It holds no token, since links end up in logs and in the browser's history."""
    return f"{address}/login/{issue(store.digest(token), 'link', now + LINK_LIFETIME)}"
