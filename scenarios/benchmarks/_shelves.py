"""A shop of large, ever-changing product pages, to be run in a process of its own."""

import asyncio
import gzip
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web

from scenarios.market.market import serving
from scenarios.market.shelf import product_page

PAGE_BYTES = 144_000
_ROW = '<li class="link"><a href="/c/{0}">Department {0}</a><p>{1}</p></li>'
_ROWS = "".join(_ROW.format(n, "Plain words about this range. " * 8) for n in range(470))
FILLER = f"<footer><ul>{_ROWS}</ul></footer>"


def real_pages(data: Path) -> list[Path]:
    return sorted(data.glob("pages/product/*.html.gz"))


@asynccontextmanager
async def open_shop(data: Path | None = None) -> AsyncIterator[str]:
    """Its address. With `data`, /p/0, /p/1 and so on are the real pages there."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", __name__, *([str(Path.cwd() / data)] if data else [])),
        stdout=asyncio.subprocess.PIPE,
        cwd=Path(__file__).parents[2],
    )
    try:
        assert process.stdout
        yield (await process.stdout.readline()).decode().strip()
    finally:
        process.terminate()
        await process.wait()


async def main(real: list[bytes]) -> None:
    served = 0

    async def answer(request: web.Request) -> web.Response:
        nonlocal served
        served, name = served + 1, request.match_info["name"]
        if real:
            page = real[int(name)]
        else:
            page = product_page(f"Kettle {name}", "100.00", FILLER).encode().ljust(PAGE_BYTES)
        body = page + b"<!-- %d -->" % served
        return web.Response(body=body, content_type="text/html", charset="utf-8")

    async def count(request: web.Request) -> web.Response:
        return web.json_response(served)

    app = web.Application()
    app.router.add_get("/p/{name}", answer)
    app.router.add_get("/served", count)
    async with serving(app) as url:
        print(url, flush=True)
        await asyncio.Event().wait()


if __name__ == "__main__":
    saved = [path for data in sys.argv[1:] for path in real_pages(Path(data))]
    asyncio.run(main([gzip.decompress(path.read_bytes()) for path in saved]))
