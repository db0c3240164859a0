"""What it costs to add each kind of shop, and to read a list of saved pages."""

import asyncio
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sized
from pathlib import Path

import aiohttp

from agents.society.folder import DataFolder
from agents.society.launcher import Society
from agents.society.settings import load_settings
from scenarios.market.market import serving
from scenarios.market.platforms import open_platform
from scenarios.market.variety import small_shops
from scenarios.process import SHOPFOLK, api_session, write_settings

PLATFORMS = ("shopify", "woocommerce", "magento", "feed", "merchant")
COPIES = 4


def run(data: Path) -> list[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as scratch:
        return [*asyncio.run(_adding(Path(scratch))), *_reading(data / "pages")]


async def _adding(scratch: Path) -> list[tuple[str, str]]:
    write_settings(scratch)
    folder, rows = DataFolder(scratch), []
    async with (
        Society(folder, load_settings(folder.settings)) as society,
        api_session(society.access) as api,
    ):
        for kind, shop in small_shops().items():
            async with serving(shop.app) as url:
                rows.append((f"add: {kind}", await _cost(api, url + shop.base, shop.requests, 0)))
        for key in PLATFORMS:
            async with open_platform(key, society.clock) as platform:
                url = platform.url + platform.entrance
                # Its list of requests leaves out the one for robots.txt.
                rows.append((f"add: {key}", await _cost(api, url, platform.requests, 1)))
    return rows


async def _cost(api: aiohttp.ClientSession, url: str, requests: Sized, unlisted: int) -> str:
    started = time.perf_counter()
    async with api.post("/api/shops", json={"url": url}) as response:
        response.raise_for_status()
    return f"{len(requests) + unlisted} requests, {(time.perf_counter() - started) * 1000:.0f} ms"


def _reading(pages: Path) -> Iterator[tuple[str, str]]:
    for kind, flags in (("product", []), ("listing", ["--listing"])):
        if not (labels := pages / kind / "expected.json").exists():
            continue
        lines = [
            f"{pages / kind / name}.html.gz\t{page['url']}\n"
            for name, page in json.loads(labels.read_bytes()).items()
        ] * COPIES
        yield f"read: one {kind} page, start-up included", f"{_timed(lines[:1], flags):.0f} ms"
        alone, together = _timed(lines, flags, _one_core), _timed(lines, flags)
        figure = f"{together / len(lines):.1f} ms a page; {alone / len(lines):.1f} on one core"
        yield f"read --from: {len(lines)} {kind} pages", figure


def _one_core() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])


def _timed(lines: list[str], flags: list[str], first: Callable[[], None] | None = None) -> float:
    command, listed = [*SHOPFOLK, "read", "--from", "-", "--json", *flags], "".join(lines).encode()
    started = time.perf_counter()
    subprocess.run(command, input=listed, check=True, capture_output=True, preexec_fn=first)
    return (time.perf_counter() - started) * 1000
