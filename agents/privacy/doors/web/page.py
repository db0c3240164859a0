"""A page is declared once, with its route, its audience and its place in the navigation."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from aiohttp import web

if TYPE_CHECKING:
    from agents.privacy.doors.web.visit import Visit

Audience = Literal["anyone", "user", "owner"]
Handler = Callable[["Visit"], Awaitable[web.StreamResponse]]
MAX_FORM_BYTES = 10**6


@dataclass(frozen=True)
class Tab:
    label: str
    icon: str  # a symbol in static/icons.svg
    position: int


@dataclass(frozen=True)
class Page:
    method: str
    path: str
    handler: Handler
    audience: Audience
    tab: Tab | None
    max_bytes: int


def page(
    route: str, audience: Audience = "user", tab: Tab | None = None, max_bytes: int = MAX_FORM_BYTES
) -> Callable[[Handler], Page]:
    method, path = route.split()
    return lambda handler: Page(method, path, handler, audience, tab, max_bytes)
