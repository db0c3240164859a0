"""The delay that three relays add, with each party in a process of its own, on Prosody."""

import asyncio
import random
import tempfile
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median

import aiohttp
import uvloop

from agents.relay.settings import RelaySettings
from agents.society.folder import DataFolder
from behaviours.clock import Clock
from scenarios.cascade import Layout
from scenarios.market.market import module_for, open_market
from scenarios.process import access, api_session, started, write_settings
from scenarios.prosody import Prosody

ROUNDS = 9


def run(data: Path) -> Iterator[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as scratch, Prosody(Path(scratch, "prosody")) as prosody:
        yield from uvloop.run(_compare(Path(scratch), prosody))


async def _compare(root: Path, prosody: Prosody) -> list[tuple[str, str]]:
    society = DataFolder(root / "society")
    write_settings(society.path, xmpp=prosody.settings)
    layout, rows = Layout(root, prosody.settings, society), []
    async with open_market(Clock()) as market, AsyncExitStack() as stack:
        for key, shop in market.items():
            (society.shops / f"{key}.xml").write_text(module_for(key, shop.url))
        await stack.enter_async_context(started(society.path))
        await stack.enter_async_context(started(society.path, "start", "--only", "gateway"))
        hosted = await stack.enter_async_context(api_session(access(society.path)))
        for beat in (RelaySettings().batch_seconds, 0.001):
            async with AsyncExitStack() as cascade:
                for name in "abc":
                    relay = layout.relay(name, batch_seconds=beat).path
                    await cascade.enter_async_context(started(relay, "start", "--only", "relay"))
                door = layout.door("ann", "abc").path
                await cascade.enter_async_context(started(door))
                own = await cascade.enter_async_context(api_session(access(door)))
                times = [(await _search(hosted), await _search(own)) for _ in range(ROUNDS)]
            near, far = (median(column) * 1000 for column in zip(*times, strict=True))
            figure = f"{far:.0f} ms against {near:.0f} ms: {far - near:.0f} ms more"
            rows.append((f"a search, own door against hosted, a batch every {beat:g} s", figure))
    return rows


async def _search(api: aiohttp.ClientSession) -> float:
    await asyncio.sleep(random.random() * RelaySettings().batch_seconds)  # at any point in a beat
    began = time.perf_counter()
    async with api.post("/api/searches", json={"query": "coffee"}) as response:
        if not (await response.json()).get("hits"):
            raise RuntimeError("the search found nothing")
    return time.perf_counter() - began
