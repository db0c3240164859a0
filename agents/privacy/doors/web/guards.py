"""What every request must pass, and what every answer carries."""

from collections.abc import Collection
from datetime import datetime, timedelta
from ipaddress import ip_address

from aiohttp import web
from cachetools import LRUCache
from yarl import URL

from behaviours.errors import Refused

COOKIE = "shopfolk"
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",  # or the browser would look up the shop behind each link
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
LOGIN_ATTEMPTS = 10
LOGIN_WINDOW = timedelta(minutes=5)


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)


def is_our_host(header: str, names: Collection[str | None]) -> bool:
    """DNS rebinding needs a name that the attacker controls, so any bare address is safe."""
    try:
        host = (URL.build(authority=header).host or "").rstrip(".")
        if host != "localhost" and host not in names:
            ip_address(host)
    except ValueError:
        return False
    return True


def client(request: web.Request) -> str:
    """Who is asking. Only a proxy on this machine is believed about that."""
    peer = request.remote or ""
    forwarded = ",".join(request.headers.getall("X-Forwarded-For", ())).rpartition(",")[2].strip()
    return forwarded if forwarded and peer and ip_address(peer).is_loopback else peer


class Attempts:
    """Failed logins, by client."""

    def __init__(self) -> None:
        self._failures: LRUCache[str, list[datetime]] = LRUCache(10_000)

    def admit(self, client: str, now: datetime) -> None:
        if len(self._recent(client, now)) >= LOGIN_ATTEMPTS:
            raise Refused("busy", "too many failed logins; try again in five minutes")

    def failed(self, client: str, now: datetime) -> None:
        self._failures[client] = [*self._recent(client, now), now]

    def _recent(self, client: str, now: datetime) -> list[datetime]:
        return [at for at in self._failures.get(client, ()) if now - at < LOGIN_WINDOW]
