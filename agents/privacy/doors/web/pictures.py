"""Fetches shops' pictures for the browser, so that the browser contacts no shop."""

import asyncio
import json
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from aiohttp import web
from cachetools import LRUCache, TTLCache
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from yarl import URL

from agents.privacy import levels
from agents.runtime.database import Database
from agents.runtime.jobs import FOR_PAGE, job
from agents.runtime.outbound import Outbound, Response
from agents.runtime.settings import NetworkSettings
from agents.runtime.sharing import SingleFlight
from agents.runtime.web_request import Request
from behaviours.clock import Clock
from behaviours.errors import Failed, Setback

MAX_BYTES = 5 * 10**6
CACHE_BYTES = 64 * 10**6
MAX_REDIRECTS = 3
AT_ONCE = 2
INTERVAL = timedelta(milliseconds=100)
REST = timedelta(minutes=15)
# A browser has few connections to us, and its next page must not wait behind a slow shop.
PATIENCE = timedelta(seconds=8)
# Known by their first bytes, whatever the shop calls them. SVG is not here: it can hold scripts.
_RASTERS = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
    "image/avif": rb"....ftypavi[fs]",
}
_ACCEPT = (("Accept", ", ".join(_RASTERS)),)


@dataclass(frozen=True)
class Picture:
    kind: str
    body: bytes


@dataclass
class _Host:
    next_turn: datetime
    rests_until: datetime
    slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(AT_ONCE))


class Pictures:
    def __init__(self, network: NetworkSettings, clock: Clock, database: Database) -> None:
        self._database = database
        self._outbound = Outbound(network)
        self._clock = clock
        self._cipher = AESSIV(AESSIV.generate_key(256))
        self._hosts: LRUCache[URL, _Host] = LRUCache(1000)
        self._flights: SingleFlight[Picture | None] = SingleFlight()
        self._cache: TTLCache[str, Picture | None] = TTLCache(
            CACHE_BYTES, 3600, getsizeof=lambda picture: 5000 + len(picture.body if picture else "")
        )

    async def running(self, app: web.Application) -> AsyncIterator[None]:
        async with self._outbound:
            yield

    def path(self, url: str, page: str, persona: str) -> str:
        """Sealed, so that nobody can make one, and a proxy's log does not tell what was seen.

        The shop and the persona decide the route, even if the user has switched by then.
        """
        wanted = json.dumps([url, "/".join(page.split("/", 3)[:3]), persona]).encode()
        return "/pictures/" + urlsafe_b64encode(self._cipher.encrypt(wanted, None)).decode()

    async def get(self, sealed: str) -> Picture | None:
        with suppress(InvalidTag, ValueError, TimeoutError, Setback):
            url, shop, persona = json.loads(self._cipher.decrypt(urlsafe_b64decode(sealed), None))
            async with self._clock.deadline(self._clock.now() + PATIENCE):
                if await self._database.run(levels.is_private, persona):
                    async with job(private=True):
                        return await self._fetch(url)
                if url not in self._cache:
                    self._cache[url] = await self._flights.share(url, lambda: self._for(shop, url))
            return self._cache.get(url)
        return None

    async def _for(self, shop: str, url: str) -> Picture | None:
        FOR_PAGE.set(shop)
        return await self._fetch(url)

    async def _fetch(self, address: str) -> Picture | None:
        url = URL(address)
        for _ in range(MAX_REDIRECTS + 1):
            response = await self._send(url)
            if response.status // 100 != 3:
                return _raster(response)
            url = url.join(URL(response.headers.get("Location", "")))
        return None

    async def _send(self, url: URL) -> Response:
        now = self._clock.now
        host = self._hosts.setdefault(url.origin(), _Host(now(), now()))
        async with host.slots:
            turn = max(now(), host.next_turn)
            host.next_turn = turn + INTERVAL
            await self._clock.sleep_until(turn)
            if host.rests_until > now():
                raise Failed("rate-limited", "the shop asked us to slow down")
            response = await self._outbound.send(Request(str(url), headers=_ACCEPT))
        if response.status in (429, 503):
            asked = response.headers.get("Retry-After", "")[:6]
            host.rests_until = now() + max(
                REST, timedelta(seconds=int(asked) if asked.isdecimal() else 0)
            )
            raise Failed("rate-limited", "the shop asked us to slow down")
        return response


def _raster(response: Response) -> Picture | None:
    body = response.body
    kinds = (kind for kind, start in _RASTERS.items() if re.match(start, body, re.DOTALL))
    kind = next(kinds, None)
    return (
        Picture(kind, body) if kind and response.status == 200 and len(body) <= MAX_BYTES else None
    )
