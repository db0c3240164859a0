"""CPU per check and memory, beside changedetection.io, on the same pages in one run."""

import asyncio
import json
import os
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, NamedTuple

import aiohttp

from scenarios.benchmarks._meters import cpu_seconds, megabytes
from scenarios.benchmarks._shelves import open_shop, real_pages
from scenarios.process import access, api_session, import_list, started, write_settings
from scenarios.prosody import free_port

PEER = Path(__file__).parents[2] / ".venv-peer" / "bin" / "changedetection.io"
# Left to itself it binds every address, calls home and watches two public sites.
_CONFINED = {
    "DISABLE_VERSION_CHECK": "true",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LLM_FEATURES_DISABLED": "true",
    "ALLOW_IANA_RESTRICTED_ADDRESSES": "true",
    "LOGGER_LEVEL": "WARNING",
}
PATIENCE_SECONDS = 900
Rows = list[tuple[str, str]]


class Cost(NamedTuple):
    milliseconds: float  # of CPU per check
    megabytes: float
    read: int  # pages that gave no error


def run(data: Path, watches: int = 1000) -> Rows:
    if not PEER.exists():
        raise FileNotFoundError("needs changedetection.io (make .venv-peer)")
    rows = asyncio.run(compare(f"{watches:,} changed 144 KB pages", watches))
    if count := min(watches, len(real_pages(data))):
        return rows + asyncio.run(compare(f"{count:,} changed real pages", count, data))
    return [*rows, ("real pages", f"not run: there are none in {data}")]


async def compare(name: str, count: int, data: Path | None = None) -> Rows:
    """Each reads every page once for its baseline. The second reading is measured."""
    async with open_shop(data) as shop:
        urls = [f"{shop}/p/{number}" for number in range(count)]
        with tempfile.TemporaryDirectory() as folder:
            ours = await _shopfolk(Path(folder), urls)
        with tempfile.TemporaryDirectory() as folder:
            async with asyncio.timeout(PATIENCE_SECONDS):
                theirs = await _peer(Path(folder), shop, urls)
    rows = [
        ("CPU per check", f"{ours.milliseconds:.1f} ms, peer {theirs.milliseconds:.1f} ms"),
        ("the peer's CPU over ours", f"{theirs.milliseconds / ours.milliseconds:.1f} times"),
        ("memory", f"{ours.megabytes:.0f} MB, peer {theirs.megabytes:.0f} MB"),
        ("read without an error", f"{ours.read:,}, peer {theirs.read:,}"),
    ]
    return [(f"{name}: {what}", figure) for what, figure in rows]


async def _shopfolk(folder: Path, urls: list[str]) -> Cost:
    write_settings(folder)
    async with started(folder) as process, api_session(access(folder)) as api:
        await import_list(api, "\n".join(urls))
        await _json(api, "POST", "/api/checks")
        before = cpu_seconds(process.pid)
        done = await _json(api, "POST", "/api/checks")
        spent = cpu_seconds(process.pid) - before
        assert done["checked"] + done["failed"] == len(urls)
        return Cost(spent / len(urls) * 1000, megabytes(process.pid), done["checked"])


async def _peer(folder: Path, shop: str, urls: list[str]) -> Cost:
    async with _started_peer(folder, urls[0]) as (pid, api), aiohttp.ClientSession(shop) as till:

        async def until_served(total: int) -> None:
            """Asking the peer would cost it CPU, so the shop is asked. Then it has to go quiet."""
            spent = 0.0
            while await _json(till, "GET", "/served") < total or cpu_seconds(pid) - spent > 0.05:
                spent = cpu_seconds(pid)
                await asyncio.sleep(0.5)

        await until_served(0)
        for first in await _json(api, "GET", "/api/v1/watch"):  # that one does not follow a price
            (await api.delete(f"/api/v1/watch/{first}", raise_for_status=True)).close()
        served = await _json(till, "GET", "/served")
        for url in urls:
            await _json(api, "POST", "/api/v1/watch", {"url": url, "processor": "restock_diff"})
        await until_served(served + len(urls))
        served, before = await _json(till, "GET", "/served"), cpu_seconds(pid)
        await _json(api, "GET", "/api/v1/watch?recheck_all=1")
        await until_served(served + len(urls))
        spent, memory = cpu_seconds(pid) - before, megabytes(pid)
        checks = await _json(till, "GET", "/served") - served
        watches = (await _json(api, "GET", "/api/v1/watch")).values()
        return Cost(spent / checks * 1000, memory, sum(not w["last_error"] for w in watches))


@asynccontextmanager
async def _started_peer(folder: Path, url: str) -> AsyncIterator[tuple[int, aiohttp.ClientSession]]:
    port = free_port()
    process = await asyncio.create_subprocess_exec(
        *(PEER, "-C", "-d", folder, "-h", "127.0.0.1", "-p", str(port), "-u", url),
        env=os.environ | _CONFINED,
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.DEVNULL,
    )
    try:
        while not await _listens(port):
            if process.returncode is not None:
                raise RuntimeError(f"changedetection.io exited with {process.returncode}")
            await asyncio.sleep(0.2)
        settings = json.loads((folder / "changedetection.json").read_bytes())["settings"]
        key = {"x-api-key": settings["application"]["api_access_token"]}
        async with aiohttp.ClientSession(f"http://127.0.0.1:{port}", headers=key) as api:
            yield process.pid, api
    finally:
        if process.returncode is None:
            process.terminate()
        await process.wait()


async def _listens(port: int) -> bool:
    try:
        (await asyncio.open_connection("127.0.0.1", port))[1].close()
    except OSError:
        return False
    return True


async def _json(session: aiohttp.ClientSession, method: str, path: str, body: object = None) -> Any:
    async with session.request(method, path, json=body, raise_for_status=True) as response:
        return await response.json()
