"""What a proxy and the private level add to a fetch. Needs microsocks and tinyproxy."""

import asyncio
import statistics
import time
from collections import defaultdict
from contextlib import AsyncExitStack
from pathlib import Path

from agents.runtime.jobs import job
from agents.runtime.outbound import Outbound
from agents.runtime.settings import NetworkSettings
from agents.runtime.web_request import Request
from scenarios.benchmarks._shelves import open_shop
from scenarios.proxies import PROGRAMS, LocalProxy

FETCHES = 300
Rows = list[tuple[str, str]]


def run(data: Path) -> Rows:
    return asyncio.run(measure())


async def measure() -> Rows:
    """The routes take turns, so that a busy spell of the machine falls on all alike."""
    async with AsyncExitStack() as stack:
        shop = await stack.enter_async_context(open_shop())
        routes = {"direct": (await _outbound(stack), False)}
        for kind in PROGRAMS:
            url = stack.enter_context(LocalProxy(kind)).url
            outbound = await _outbound(stack, proxy=url, private_proxy=url)
            routes |= {f"{kind}, standard": (outbound, False), f"{kind}, private": (outbound, True)}
        timings = defaultdict(list)
        for number in range(FETCHES):
            for name, (outbound, private) in routes.items():
                timings[name].append(await _timed(outbound, f"{shop}/p/{number}", private))
    cpu = {name: statistics.median(cpu for cpu, _ in times) for name, times in timings.items()}
    wall = {name: statistics.median(wall for _, wall in times) for name, times in timings.items()}
    return [
        (
            name,
            f"{wall[name]:.2f} ms, CPU {cpu[name]:.2f} ms ({cpu[name] / cpu['direct']:.1f}x)",
        )
        for name in routes
    ]


async def _outbound(stack: AsyncExitStack, **proxies: str) -> Outbound:
    settings = NetworkSettings.model_validate({"allow_private": ["127.0.0.0/8"], **proxies})
    return await stack.enter_async_context(Outbound(settings))


async def _timed(outbound: Outbound, url: str, private: bool) -> tuple[float, float]:
    """Milliseconds of this process's CPU, and of waiting."""
    cpu, wall = time.process_time(), time.perf_counter()
    async with job(private=private):
        assert (await outbound.send(Request(url))).status == 200
    return (time.process_time() - cpu) * 1000, (time.perf_counter() - wall) * 1000
