"""What the doors that speak HTTP have in common."""

from typing import TYPE_CHECKING

from aiohttp import web

from agents.privacy import store
from behaviours.errors import NoAnswer, Refused, Setback

if TYPE_CHECKING:
    from agents.privacy.agent import PrivacyAgent

_STATUS = {"not-found": 404, "unauthorised": 403, "conflict": 409, "busy": 429}


def bearer(agent: "PrivacyAgent", request: web.Request) -> store.User | None:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return agent.user_with_token(token.strip()) if scheme.lower() == "bearer" else None


def status(setback: Setback) -> int:
    if isinstance(setback, Refused):
        return _STATUS.get(setback.reason.code, 400)
    return 504 if isinstance(setback, NoAnswer) else 503
