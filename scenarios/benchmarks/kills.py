"""Kills the society at random while prices drop and a webhook comes and goes, then counts."""

import asyncio
import random
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import aiohttp

from scenarios.market.market import serving
from scenarios.market.shelf import Shelf
from scenarios.process import access, api_session, import_list, started, write_settings
from scenarios.receivers import Webhook, webhook

# Each kill comes a random moment after one of these.
STEPS = ("asked", "fetched", "stored", "pushing", "refused", "pushed")
DROPS_PER_KILL = 3
PATIENCE_SECONDS = 45


class Outcome(NamedTuple):
    """How often each drop was listed as an alert, and how often the webhook took it."""

    listed: list[int]
    pushed: list[int]


def run(data: Path, kills: int = 100) -> list[tuple[str, str]]:
    async def side_by_side() -> Sequence[Outcome]:  # most of the time goes into starting again
        steps = random.Random(0).choices(STEPS, k=kills)
        return await asyncio.gather(*(endure(steps[half::2], seed=half) for half in (0, 1)))

    outcomes = asyncio.run(side_by_side())
    listed = [count for outcome in outcomes for count in outcome.listed]
    pushed = [count for outcome in outcomes for count in outcome.pushed]
    return [
        ("kills, price drops", f"{kills}, {len(listed)}"),
        ("listed exactly once", str(listed.count(1))),
        ("never pushed", str(pushed.count(0))),
        ("pushed more than once", str(sum(count > 1 for count in pushed))),
    ]


async def endure(steps: Sequence[str], seed: int) -> Outcome:
    chance, shelf = random.Random(seed), Shelf()
    names = [str(number) for number in range(len(steps) * DROPS_PER_KILL)]
    with tempfile.TemporaryDirectory() as path:
        write_settings(folder := Path(path))
        async with serving(shelf.app) as shelf.url, webhook() as hook:
            urls = [shelf.stock(name, "100") for name in names]
            async with started(folder), api_session(access(folder)) as api:
                await api.post("/api/channels", json={"url": hook.url}, raise_for_status=True)
                await import_list(api, "\n".join(urls))
                await _check(api)
            for turn, step in enumerate(steps):
                hook.hangs, hook.status = step == "pushing", 503 if step == "refused" else 200
                async with started(folder) as process, api_session(access(folder)) as api:
                    dropping = names[turn :: len(steps)]
                    for name in dropping:
                        shelf.stock(name, "80")
                    checking = asyncio.create_task(_check(api))
                    await _until(_reached(step, checking, shelf, dropping[0], hook))
                    await asyncio.sleep(chance.random() ** 3 / 5)
                    process.kill()
                    await process.wait()
                    with suppress(aiohttp.ClientError):
                        await checking
            hook.hangs, hook.status = False, 200
            return await _count(folder, hook, urls)


def _reached(
    step: str, checking: asyncio.Task[None], shelf: Shelf, name: str, hook: Webhook
) -> Callable[[], bool]:
    fetches, attempts = shelf.fetches[name], hook.attempts
    return {
        "asked": lambda: True,
        "fetched": lambda: shelf.fetches[name] > fetches,
        "stored": checking.done,
    }.get(step, lambda: hook.attempts > attempts)


async def _count(folder: Path, hook: Webhook, urls: list[str]) -> Outcome:
    pushed: Counter[str] = Counter()
    async with started(folder), api_session(access(folder)) as api:
        await _check(api)
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS):
                while not hook.taken.empty() or not all(pushed[url] for url in urls):
                    pushed.update(re.findall(r"http://\S+", (await hook.taken.get())["message"]))
        async with api.get("/api/alerts?limit=1000") as response:
            listed = Counter(alert["url"] for alert in (await response.json())["items"])
    return Outcome([listed[url] for url in urls], [pushed[url] for url in urls])


async def _check(api: aiohttp.ClientSession) -> None:
    (await api.post("/api/checks", raise_for_status=True)).close()


async def _until(reached: Callable[[], bool]) -> None:
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not reached():  # noqa: ASYNC110 - the far ends only count
            await asyncio.sleep(0.002)
