"""What a quota and a suspension cost, for a user with many watches."""

import tempfile
import time
from pathlib import Path
from statistics import median

import aiohttp
import uvloop

from agents.society.folder import DataFolder
from agents.society.launcher import Society
from agents.society.settings import load_settings
from ontology.roles import Role
from scenarios.process import api_session, write_settings

SIZES = (100, 1000)
SAMPLE = 50


def run(data: Path) -> list[tuple[str, str]]:
    return [row for size in SIZES for row in uvloop.run(_measure(size))]


async def _measure(size: int) -> list[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as path:
        folder = DataFolder(Path(path))
        write_settings(folder.path)
        roles = [Role.DIRECTORY, Role.LEARNING, Role.MONITOR, Role.PRIVACY]
        society = Society(folder, load_settings(folder.settings), roles=roles)
        async with society, api_session(society.access) as owner:
            url = (await (await owner.post("/api/invitations", json={"name": "ann"})).json())["url"]
            joined = await owner.post(url, headers={"Accept": "application/json"})
            async with api_session(await joined.json()) as ann:
                pairs = [(await _add(owner, n), await _add(ann, n)) for n in range(size)]
                await _timed(ann, "/api/searches", query="kettle")
            [persona] = (await (await owner.get("/api/activity")).json())["items"]
            halt = await _timed(owner, f"/api/activity/{persona['id']}/suspension", reason="test")
    ratio = median(users / owners for owners, users in pairs[-SAMPLE:])
    return [
        (f"Adding a watch to {size:,}, a user's time over the owner's", f"{ratio:.2f}"),
        (f"Suspending a persona with {size:,} watches", f"{halt:.1f} s"),
    ]


async def _add(api: aiohttp.ClientSession, number: int) -> float:
    return await _timed(api, "/api/watches", query=f"kettle {number}")


async def _timed(api: aiohttp.ClientSession, path: str, **body: str) -> float:
    began = time.perf_counter()
    await (await api.post(path, json=body, raise_for_status=True)).read()
    return time.perf_counter() - began
