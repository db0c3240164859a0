"""What all the platforms' stand-ins share."""

import zlib
from collections import deque
from html import escape
from importlib.resources import files
from typing import ClassVar

from aiohttp import web
from aiohttp.typedefs import Handler

from behaviours.clock import Clock
from scenarios.market.goods import Good
from scenarios.market.stalls import Lot, Stall


class Platform:
    key: ClassVar[str]
    name: ClassVar[str]
    currency: ClassVar[str] = "USD"
    # What its module is pointed at, and what gives it away on its home page.
    entrance: ClassVar[str] = ""
    head: ClassVar[str] = ""

    def __init__(self, clock: Clock) -> None:
        self.stall = Stall(self.key, self.name, self.currency, seconds=0, share=0.3)
        self.url = ""
        self.robots = ""
        # Each request but those for robots.txt, with the status of its answer.
        self.requests: deque[tuple[str, int]] = deque(maxlen=1000)
        self.clock = clock
        self.app = web.Application(middlewares=[self._record])
        self.app.add_routes([web.get("/", self._home), *self.routes()])

    def routes(self) -> list[web.RouteDef]:
        raise NotImplementedError

    def module(self) -> str:
        """The library's module, as its user would fill it in."""
        library = files("agents.vendor.modules") / "library"
        start, _, rest = (library / f"{self.key}.xml").read_text("utf-8").partition('<shop name="')
        source = f'{start}<shop name="{self.name}"' + rest.partition('"')[2]
        source = source.replace('currency="USD"', f'currency="{self.currency}"')
        return source.replace("https://shop.example", self.url + self.entrance)

    def lots(self, goods: list[Good]) -> list[Lot]:
        return [self.stall.lot(good, self.clock.now()) for good in goods]

    @web.middleware
    async def _record(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path == "/robots.txt":
            return web.Response(text=self.robots)
        response = await handler(request)
        self.requests.append((request.path_qs, response.status))
        return response

    async def _home(self, request: web.Request) -> web.Response:
        name = escape(self.name)
        page = f"<!doctype html><title>{name}</title>{self.head}<h1>Welcome to {name}</h1>"
        return web.Response(text=page, content_type="text/html")


def tagged(request: web.Request, text: str, content_type: str) -> web.Response:
    """With an ETag, or 304 to whoever has it already."""
    headers = {"ETag": f'"{zlib.crc32(text.encode())}"'}
    if request.headers.get("If-None-Match") == headers["ETag"]:
        return web.Response(status=304, headers=headers)
    return web.Response(text=text, content_type=content_type, headers=headers)


def whole_number(request: web.Request, name: str, default: int) -> int:
    text = request.query.get(name, str(default))
    if not text.isdecimal():
        raise web.HTTPBadRequest
    return int(text)
