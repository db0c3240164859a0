"""What watching costs the whole society. The shop runs in another process. Linux only."""

import asyncio
import tempfile
import time
from collections.abc import Awaitable
from contextlib import AsyncExitStack
from datetime import timedelta
from pathlib import Path

import aiohttp

from agents.monitor import watches
from agents.privacy.store import all_users
from agents.runtime.database import Database
from agents.society.folder import DataFolder
from behaviours.clock import Clock
from ontology.watching import MAX_AT_ONCE, AddWatches, Terms, WatchPlan
from scenarios.benchmarks._meters import cpu_seconds, megabytes
from scenarios.benchmarks._shelves import open_shop
from scenarios.person import Person
from scenarios.process import access, api_session, started, write_settings

IDLE_SECONDS = 10
Rows = list[tuple[str, str]]


def run(data: Path) -> Rows:
    return asyncio.run(measure(1000, rounds=3)) + asyncio.run(measure(10_000, rounds=10))


async def measure(count: int, rounds: int) -> Rows:
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        write_settings(folder)
        shop = await stack.enter_async_context(open_shop())
        pid = (await stack.enter_async_context(started(folder))).pid
        api = await stack.enter_async_context(api_session(access(folder)))
        owner = await stack.enter_async_context(Person(access(folder)["xmpp"]))
        await stock(DataFolder(folder), [f"{shop}/p/{number}" for number in range(count)], Terms())
        await _post(api, "/api/checks")
        memory, before = megabytes(pid), cpu_seconds(pid)
        for _ in range(rounds):
            assert (await _post(api, "/api/checks"))["checked"] == count
        per_check = (cpu_seconds(pid) - before) / rounds / count
        grown = f"{memory:.0f} MB, then {megabytes(pid):.0f} MB"
        waits = await chat_during(_post(api, "/api/checks"), owner)
        before = cpu_seconds(pid)
        await asyncio.sleep(IDLE_SECONDS)
        rows = [
            ("CPU per check of a changed 144 KB page", f"{per_check * 1000:.2f} ms"),
            (f"memory, before and after {rounds * count:,} checks", grown),
            ("chat during a check, median", f"{waits[len(waits) // 2] * 1000:.0f} ms"),
            ("chat during a check, slowest", f"{waits[-1] * 1000:.0f} ms"),
            ("CPU while idle", f"{(cpu_seconds(pid) - before) / IDLE_SECONDS:.1%}"),
        ]
    return [(f"{count:,} watches: {name}", figure) for name, figure in rows]


async def stock(folder: DataFolder, urls: list[str], terms: Terms) -> None:
    """Straight into the monitor's database, since adding is not what is measured."""
    privacy, monitor = (Database(folder.database_url(role)) for role in ("privacy", "monitor"))
    [owner] = await privacy.run(all_users)
    for start in range(0, len(urls), MAX_AT_ONCE):
        plans = tuple(
            WatchPlan(urls=(url,), terms=terms) for url in urls[start : start + MAX_AT_ONCE]
        )
        asked = AddWatches(persona=owner.persona, plans=plans)
        await monitor.run(watches.add, asked, timedelta(hours=3), Clock().now())
    await asyncio.gather(privacy.close(), monitor.close())


async def _post(api: aiohttp.ClientSession, path: str) -> dict[str, object]:
    async with api.post(path, raise_for_status=True) as response:
        return dict(await response.json())


async def chat_during(work: Awaitable[object], owner: Person) -> list[float]:
    """The seconds that each answer took, in rising order."""
    working, waits = asyncio.ensure_future(work), []
    while not working.done():
        began = time.perf_counter()
        await owner.ask("watches")
        waits.append(time.perf_counter() - began)
        await asyncio.sleep(0.1)
    await working
    return sorted(waits)
