"""Serves one demo shop over HTTP."""

import asyncio
import time
from collections import deque
from datetime import datetime
from decimal import Decimal
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from behaviours.clock import Clock
from scenarios.market.goods import Good, all_goods
from scenarios.market.pages import render
from scenarios.market.pictures import picture
from scenarios.market.stalls import Lot, Stall

PAGE_SIZE = 20
# In the words of a scenario.
TROUBLES = (
    "is down",
    "hangs",
    "answers 403",
    "answers 429",
    "shows a bot check",
    "changes its layout",
)


class ShopServer:
    def __init__(self, stall: Stall, clock: Clock) -> None:
        self.stall = stall
        self.url = ""
        self.requests: deque[str] = deque(maxlen=1000)
        self.visitors: deque[str | None] = deque(maxlen=1000)
        self._clock = clock
        self.app = web.Application(middlewares=[self._behave])
        self.app.router.add_get("/", self._home)
        self.app.router.add_route("*", "/search", self._search)
        self.app.router.add_get(r"/item/{good:\d{1,9}}{run:(-\d+)?}", self._item)
        self.app.router.add_get(r"/images/{good:\d{1,9}}.png", self._image)

    @web.middleware
    async def _behave(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        self.requests.append(request.path_qs)
        self.visitors.append(request.remote)
        match self.stall.trouble:
            case "is down":
                raise web.HTTPServiceUnavailable
            case "hangs":
                await asyncio.Event().wait()
            case "answers 403":
                raise web.HTTPForbidden
            case "answers 429":
                raise web.HTTPTooManyRequests(headers={"Retry-After": "600"})
            case "shows a bot check":
                return self._page("challenge")
        return await handler(request)

    async def _home(self, request: web.Request) -> web.Response:
        return self._page("base")

    async def _search(self, request: web.Request) -> web.Response:
        answer_at = time.monotonic() + self.stall.seconds
        form = {name: str(value) for name, value in (await request.post()).items()}
        form |= request.query
        now = self._now()
        try:
            number = max(int(form.get("page", 1)), 1)
            below = Decimal(form["max"]) if form.get("max") else None
            found = self.stall.find(form.get("q", ""))
            if below is not None:
                found = [good for good in found if self.stall.lot(good, now).price <= below]
        except (ValueError, ArithmeticError):
            raise web.HTTPBadRequest from None
        lots = [self.stall.lot(good, now) for good in found[(number - 1) * PAGE_SIZE :][:PAGE_SIZE]]
        more = number * PAGE_SIZE < len(found)
        following = str(request.rel_url.update_query(page=number + 1)) if more else None
        if self.stall.trouble == "changes its layout":
            response = self._page("redesigned", lots=lots)
        elif self.stall.key == "thistle":
            products = list(map(_as_json, lots))
            response = web.json_response(
                {"total": len(found), "next": following, "products": products}
            )
        else:
            response = self._page(self.stall.key, lots=lots, next=following)
        await asyncio.sleep(answer_at - time.monotonic())
        return response

    async def _item(self, request: web.Request) -> web.Response:
        lot = self.stall.lot(_good(request), self._now())
        if request.path != f"/item/{lot.id}":
            raise web.HTTPGone(text="This auction has ended.")
        await asyncio.sleep(self.stall.seconds)
        return self._page("item", lot=lot)

    async def _image(self, request: web.Request) -> web.Response:
        return web.Response(body=picture(_good(request)), content_type="image/png")

    def _now(self) -> datetime:
        return self._clock.now().replace(second=0, microsecond=0)

    def _page(self, template: str, **values: object) -> web.Response:
        page = render(template, stall=self.stall, now=self._now(), **values)
        return web.Response(text=page, content_type="text/html")


def _good(request: web.Request) -> Good:
    number = int(request.match_info["good"])
    if not 1 <= number <= len(all_goods()):
        raise web.HTTPNotFound
    return all_goods()[number - 1]


def _as_json(lot: Lot) -> dict[str, Any]:
    return {
        "name": lot.good.title,
        "maker": lot.good.brand,
        "barcode": lot.good.gtin,
        "path": f"/item/{lot.id}",
        "picture": f"/images/{lot.good.id}.png",
        "price": {"amount": str(lot.price), "delivery": str(lot.shipping)},
        "available": lot.in_stock,
    }
