"""The contract net against plain broadcast, at a simulated shop that allows too few requests.

Broadcast is a plain client that asks for each watch's page when it is due, with no bid.
"""

import asyncio
import random
import tempfile
import time
from pathlib import Path
from statistics import mean

import aiohttp
from aiohttp import web

from scenarios.market.market import serving
from scenarios.market.shelf import Shelf
from scenarios.process import access, api_session, started, write_settings

PAGES, LIVELY, EVERY, ALLOWED_PER_SECOND, SECONDS = 100, 10, 2, 10, 60
Rows = list[tuple[str, str]]


class RationedShelf(Shelf):
    def __init__(self) -> None:
        super().__init__()
        self.refusals = 0
        self.delays: list[float] = []
        self.unseen: dict[str, list[float]] = {str(page): [] for page in range(PAGES)}
        self._credit, self._at = float(ALLOWED_PER_SECOND), time.monotonic()

    async def answer(self, request: web.Request) -> web.Response:
        now = time.monotonic()
        earned = (now - self._at) * ALLOWED_PER_SECOND
        self._credit, self._at = min(self._credit + earned, ALLOWED_PER_SECOND), now
        if self._credit < 1:
            self.refusals += 1
            return web.Response(status=429, headers={"Retry-After": "1"})
        self._credit -= 1
        changes = self.unseen[request.match_info["name"]]
        self.delays += [now - changed for changed in changes]
        changes.clear()
        return await super().answer(request)

    async def trade(self) -> None:
        """Nine changes in ten fall on the lively pages."""
        chance = random.Random(0)
        for tick in range(SECONDS * 4):
            await asyncio.sleep(1 / 4)
            name = str(chance.randrange(LIVELY if chance.random() < 0.9 else PAGES))
            self.stock(name, str(101 + tick))
            self.unseen[name].append(time.monotonic())
        now = time.monotonic()  # a change that was never seen counts as seen now
        self.delays += [now - changed for changes in self.unseen.values() for changed in changes]


def run(data: Path) -> Rows:
    async def both() -> Rows:
        net, broadcast = await asyncio.gather(_measure("contract net"), _measure("broadcast"))
        return net + broadcast

    return asyncio.run(both())


async def _measure(way: str) -> Rows:
    shelf = RationedShelf()
    async with serving(shelf.app) as shelf.url:
        urls = [shelf.stock(name, "100") for name in shelf.unseen]
        await (_broadcast if way == "broadcast" else _negotiate)(shelf, urls)
    return [
        (f"{way}: requests", f"{shelf.fetches.total() + shelf.refusals:,}"),
        (f"{way}: answered with 429", f"{shelf.refusals:,}"),
        (f"{way}: mean time to notice a change", f"{mean(shelf.delays):.1f} s"),
        (f"{way}: pages never read", str(PAGES - len(shelf.fetches))),
    ]


async def _negotiate(shelf: RationedShelf, urls: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_settings(folder, vendor={"requests_per_second": ALLOWED_PER_SECOND})
        async with started(folder), api_session(access(folder)) as api:
            for url in urls:
                body = {"url": url, "every": EVERY}
                (await api.post("/api/watches", json=body, raise_for_status=True)).release()
            await shelf.trade()


async def _broadcast(shelf: RationedShelf, urls: list[str]) -> None:
    chance = random.Random(1)

    async def poll(url: str) -> None:
        while True:
            await asyncio.sleep(EVERY * chance.uniform(0.5, 1.5))
            async with session.get(url) as response:
                await response.read()

    async with aiohttp.ClientSession() as session, asyncio.TaskGroup() as group:
        polls = [group.create_task(poll(url)) for url in urls]
        await shelf.trade()
        for task in polls:
            task.cancel()
