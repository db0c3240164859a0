"""The far ends of channels, on loopback: a webhook, and a stand-in for the monitor's outbox."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from decimal import Decimal
from typing import Any

from aiohttp import web

from agents.runtime.agent import SocietyAgent
from behaviours.request import request
from ontology.alerts import Alert, Alerts, Announce, FetchAlerts
from ontology.content import Done
from ontology.protocols import QUERY
from ontology.roles import Role
from scenarios.market.market import serving


class Webhook:
    def __init__(self) -> None:
        self.address = ""
        self.status = 200
        self.hangs = False
        self.redirect: str | None = None
        self.objects_to: str | None = None
        self.attempts = 0
        self.taken: asyncio.Queue[Any] = asyncio.Queue()

    @property
    def url(self) -> str:
        return f"json://{self.address}/secret-path"

    async def answer(self, request: web.Request) -> web.Response:
        body = await request.text()
        self.attempts += 1
        if self.hangs:
            await asyncio.Event().wait()
        if self.redirect:
            raise web.HTTPTemporaryRedirect(self.redirect)
        status = 400 if self.objects_to and self.objects_to in body else self.status
        if status == 200:
            self.taken.put_nowait(await request.json())
        return web.json_response({}, status=status)


@asynccontextmanager
async def webhook(host: str = "127.0.0.1") -> AsyncIterator[Webhook]:
    hook, app = Webhook(), web.Application()
    app.router.add_post("/{path:.*}", hook.answer)
    async with serving(app, host=host) as url:
        hook.address = url.removeprefix("http://")
        yield hook


class StandInMonitor(SocietyAgent):
    """Raises any alert on demand, and speaks to the door as the monitor does."""

    async def setup(self) -> None:
        self.alerts: dict[int, Alert] = {}
        self._count = 0
        self.serve(FetchAlerts, self._fetch, [Role.PRIVACY], QUERY)

    async def raise_alerts(self, persona: str, *titles: str, urgent: bool = False) -> Announce:
        ids = tuple(range(self._count + 1, self._count + 1 + len(titles)))
        self._count += len(titles)
        for number, title in zip(ids, titles, strict=True):
            self.alerts[number] = Alert(
                id=number,
                watch=1,
                kind="price_drop",
                at=self.clock.now(),
                title=title,
                why="20% under its recent high",
                shop="Larder & Lamp",
                url=f"https://larder.example/p/{number}",
                price=Decimal("79.99"),
                old_price=Decimal("99.99"),
                currency="USD",
            )
        announce = Announce(persona=persona, ids=ids, urgent=ids if urgent else ())
        await request(self.board, Role.PRIVACY, announce, Done)
        return announce

    async def _fetch(self, asked: FetchAlerts, sender: str) -> Alerts:
        return Alerts(alerts=tuple(self.alerts[id_] for id_ in asked.ids if id_ in self.alerts))
