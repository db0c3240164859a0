"""Start-up and search through each door, with the society in a process of its own."""

import asyncio
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median

import aiohttp

from behaviours.clock import Clock
from scenarios.market.market import module_for, serving
from scenarios.market.server import ShopServer
from scenarios.market.stalls import Stall
from scenarios.person import Person
from scenarios.process import access, api_session, shopfolk, started, write_settings

SHOP_SECONDS = 0.2
DEADLINE_SECONDS = 2
QUERIES = ("coffee", "tea", "laptop", "backpack", "bicycle", "notebook", "socks", "jacket", "lamp")
Rows = list[tuple[str, str]]


def run(data: Path) -> Rows:
    return asyncio.run(_measure(10)) + asyncio.run(_measure(100))


async def _measure(count: int) -> Rows:
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        write_settings(
            folder, learning={"max_age_seconds": 0, "deadline_seconds": DEADLINE_SECONDS}
        )
        shops = [await _open_shop(stack, folder, number) for number in range(count)]
        began = time.perf_counter()
        await stack.enter_async_context(started(folder))
        rows = [("ready, on a new folder", f"{time.perf_counter() - began:.2f} s")]
        api = await stack.enter_async_context(api_session(access(folder)))
        owner = await stack.enter_async_context(Person(access(folder)["xmpp"]))
        plain = await stack.enter_async_context(aiohttp.ClientSession())

        async def by_api(query: str) -> list[str]:
            async with api.post("/api/searches", json={"query": query}) as response:
                shops = (await response.json())["shops"]
            return [shop["name"] for shop in shops if shop["status"] != "ok"]

        async def directly(query: str) -> None:
            async def fetch(shop: ShopServer) -> None:
                async with plain.get(f"{shop.url}/search", params={"q": query}) as response:
                    await response.read()

            await asyncio.gather(*map(fetch, shops))

        floor = await _timed(directly, QUERIES)
        rows.append(("all pages fetched at once, and nothing else", f"{floor * 1000:.0f} ms"))
        doors: dict[str, Callable[[str], Awaitable[object]]] = {
            "first search, API": by_api,
            "search, API": by_api,
            "search, chat": lambda query: owner.ask(f"search {query}"),
            "search, command line": lambda query: shopfolk("search", query, "--data", folder),
        }
        for name, door in doors.items():
            took = await _timed(door, QUERIES[:1] if name.startswith("first") else QUERIES)
            rows.append((name, f"{took * 1000:.0f} ms ({took / floor:.2f} times that)"))
        feedback = await _timed(lambda number: owner.ask(f"open {number}"), tuple("123456789"))
        rows.append(("open N, chat", f"{feedback * 1000:.0f} ms"))
        shops[0].stall.trouble = "hangs"
        began = time.perf_counter()
        named = await by_api("coffee")
        figure = f"{time.perf_counter() - began:.2f} s, naming {', '.join(named)}"
        rows.append((f"search with one dead shop, deadline {DEADLINE_SECONDS} s", figure))
    return [(f"{count} shops: {name}", figure) for name, figure in rows]


async def _open_shop(stack: AsyncExitStack, folder: Path, number: int) -> ShopServer:
    """It answers with one page of 20 hits."""
    shop = ShopServer(Stall("larder", "", "USD", SHOP_SECONDS, 0.7, seed=number), Clock())
    for query in QUERIES:
        shop.stall.find(query)
    shop.url = await stack.enter_async_context(serving(shop.app))
    module = module_for("larder", shop.url).replace('pages="2"', 'pages="1"')
    module = module.replace("Larder &amp; Lamp", f"Shop {number}")
    (folder / "shops" / f"shop-{number}.xml").write_text(module)
    return shop


async def _timed(work: Callable[[str], Awaitable[object]], inputs: tuple[str, ...]) -> float:
    times = []
    for one in inputs:
        began = time.perf_counter()
        await work(one)
        times.append(time.perf_counter() - began)
    return median(times)
