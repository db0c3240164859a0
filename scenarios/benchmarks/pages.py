"""How fast the web app's pages answer, with few watches and with many."""

import asyncio
import re
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from decimal import Decimal
from functools import partial
from pathlib import Path

import aiohttp

from agents.society.folder import DataFolder
from ontology.watching import Terms
from scenarios.benchmarks._shelves import open_shop
from scenarios.benchmarks.watching import stock
from scenarios.process import access, api_session, started, write_settings

REPEATS = 20
Rows = list[tuple[str, str]]


def run(data: Path) -> Rows:
    return asyncio.run(measure(100)) + asyncio.run(measure(10_000))


async def measure(count: int) -> Rows:
    """Every watch is under its target, so there are as many unread alerts as watches."""
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        write_settings(folder)
        shop = await stack.enter_async_context(open_shop())
        await stack.enter_async_context(started(folder, "demo"))
        urls = [f"{shop}/p/{number}" for number in range(count)]
        await stock(DataFolder(folder), urls, Terms(below=Decimal(1000)))
        api = await stack.enter_async_context(api_session(access(folder)))
        await api.post("/api/checks", raise_for_status=True)
        found = await (await api.post("/api/searches", json={"query": "coffee"})).json()
        jar = aiohttp.CookieJar(unsafe=True)
        browser = aiohttp.ClientSession(
            access(folder)["web"], cookie_jar=jar, raise_for_status=True
        )
        await stack.enter_async_context(browser)
        home = await browser.post("/login", data={"token": access(folder)["token"]})
        form = {"csrf": re.findall(r'name="csrf" value="(\w+)"', await home.text())[0]}
        paths = {
            "home": "/",
            "watches": "/watches",
            "last page of watches": f"/watches?after={count - 30}",
            "one watch": f"/watches/{count}",
            "alerts": "/alerts",
            f"results of {len(found['hits'])} hits": f"/searches/{found['id']}",
        }
        asks = {name: partial(browser.get, path) for name, path in paths.items()}
        form["containing"] = f"kettle {count - 1}"
        asks["finding the last watch"] = partial(browser.post, "/watches/find", data=form)
        return [(f"{count:,} watches: {name}", await _timed(ask)) for name, ask in asks.items()]


async def _timed(ask: Callable[[], Awaitable[aiohttp.ClientResponse]]) -> str:
    times = []
    for _ in range(REPEATS):
        began = time.perf_counter()
        await (await ask()).read()
        times.append(1000 * (time.perf_counter() - began))
    return f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"
