"""Signatures, and the link that logs in."""

import hmac
from typing import TYPE_CHECKING

from agents.privacy.doors.web import store

if TYPE_CHECKING:
    from agents.privacy.agent import PrivacyAgent


def signature(key: str, message: str) -> str:
    return hmac.new(key.encode(), message.encode(errors="replace"), "sha256").hexdigest()[:32]


def same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


async def login_link(agent: "PrivacyAgent", user: str) -> str:
    """It works once and holds no token, since links end up in logs and in the browser's history."""
    ticket = await agent.database.run(store.issue_ticket, user, agent.clock.now())
    return f"{agent.web_address}/login/{ticket}"
