"""Importing and exporting large lists, and how chat answers meanwhile."""

import asyncio
import tempfile
import time
from pathlib import Path
from statistics import median

from scenarios.benchmarks._meters import cpu_seconds
from scenarios.benchmarks.watching import chat_during
from scenarios.person import Person
from scenarios.process import access, api_session, import_list, started, write_settings


def run(data: Path) -> list[tuple[str, str]]:
    return asyncio.run(measure(10_000)) + asyncio.run(measure(100_000))


async def measure(count: int) -> list[tuple[str, str]]:
    """The watches are paused, so that no check is counted."""
    rows = (f"Kettle {n};http://127.0.0.1:9/p/{n};{n % 90},50;2h;yes" for n in range(count))
    table = "\n".join(["Name;Link;Target;Check every;Paused", *rows])
    with tempfile.TemporaryDirectory() as path:
        write_settings(folder := Path(path))
        async with (
            started(folder) as process,
            api_session(access(folder)) as api,
            Person(access(folder)["xmpp"]) as owner,
        ):
            before, began = cpu_seconds(process.pid), time.perf_counter()
            waits = await chat_during(import_list(api, table), owner)
            took, imported = time.perf_counter() - began, cpu_seconds(process.pid)
            async with api.get("/api/export/shopfolk.json") as response:
                assert len((await response.json())["watches"]) == count
            exported = cpu_seconds(process.pid)
    figures = [
        ("import", f"{took:.1f} s, {(imported - before) / count * 1000:.2f} ms of CPU a row"),
        (
            "chat: median, slowest",
            f"{median(waits) * 1000:.0f} ms, {max(waits) * 1000:.0f} ms",
        ),
        ("export", f"{(exported - imported) / count * 1000:.2f} ms of CPU a row"),
    ]
    return [(f"{count:,} rows: {what}", figure) for what, figure in figures]
