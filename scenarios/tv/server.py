"""Serves the television on loopback, at a path that cannot be guessed: it acts for the owner."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from typing import Any

import jinja2
from aiohttp import web

from agents.privacy.doors.web.guards import add_headers
from agents.society.launcher import Society
from scenarios.market.market import serving
from scenarios.process import api_session
from scenarios.tv.receiver import SHOP_WORDS, Receiver
from scenarios.tv.television import CHANNELS, NAMES, SLOTS, TELETEXT

_HERE = Path(__file__).parent
_TEMPLATES = jinja2.Environment(loader=jinja2.FileSystemLoader(_HERE), autoescape=True)
_TEMPLATES.globals.update(
    channels=CHANNELS, teletext=TELETEXT, slots=SLOTS, names=NAMES, shop_words=SHOP_WORDS
)


@asynccontextmanager
async def television(access: Mapping[str, Any]) -> AsyncIterator[str]:
    """Yields its address. `access` is what access.json holds."""
    root = f"/{secrets.token_urlsafe(16)}/"
    async with api_session(access) as api, serving(_application(Receiver(api), root)) as url:
        yield url + root


@asynccontextmanager
async def with_television(launch: AbstractAsyncContextManager[Society]) -> AsyncIterator[Society]:
    async with launch as society, television(society.access) as url:
        # Soon, so that it ends the society's banner.
        asyncio.get_running_loop().call_soon(lambda: print(f"Mobile TV   {url}", flush=True))
        yield society


def _application(receiver: Receiver, root: str) -> web.Application:
    async def page(request: web.Request) -> web.Response:
        return _html("page.html")

    async def operate(request: web.Request) -> web.Response:
        event, key = request.match_info["event"], str((await request.post()).get("key", ""))
        if event == "press" and key not in NAMES:
            raise web.HTTPBadRequest(text="the remote control has no such key")
        await getattr(receiver, event)(key)
        return _html("screen.html", view=receiver.view, turn=receiver.turn)

    async def advice(request: web.Request) -> web.Response:
        return web.json_response(await receiver.advice())

    app = web.Application()
    app.on_response_prepare.append(add_headers)
    app.router.add_get(root, page)
    app.router.add_get(root + "advice", advice)
    app.router.add_post(root + "{event:begin|press|act|cancel|autopilot}", operate)
    app.router.add_static(root + "static", _HERE / "static")
    return app


def _html(template: str, **values: object) -> web.Response:
    text = _TEMPLATES.get_template(template).render(values)
    return web.Response(text=text, content_type="text/html")
