"""A shop of large, ever-changing product pages, to be run in a process of its own."""

import asyncio
import itertools

from aiohttp import web

from scenarios.market.market import serving
from scenarios.market.shelf import product_page

PAGE_BYTES = 144_000
_ROW = '<li class="link"><a href="/c/{0}">Department {0}</a><p>{1}</p></li>'
_ROWS = "".join(_ROW.format(n, "Plain words about this range. " * 8) for n in range(470))
FILLER = f"<footer><ul>{_ROWS}</ul></footer>"


async def main() -> None:
    tokens = itertools.count()

    async def answer(request: web.Request) -> web.Response:
        page = product_page(f"Kettle {request.match_info['name']}", "100.00", FILLER)
        page = f"{page}<!-- {next(tokens)} -->".ljust(PAGE_BYTES)
        return web.Response(text=page, content_type="text/html")

    app = web.Application()
    app.router.add_get("/p/{name}", answer)
    async with serving(app) as url:
        print(url, flush=True)
        await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main())
