"""Runs the real `shopfolk` command in a process of its own."""

import asyncio
import io
import json
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import aiohttp

SHOPFOLK = (sys.executable, str(Path(__file__).parents[1] / "run_agents.py"))
# For shops on loopback.
LOCAL_SETTINGS: dict[str, dict[str, Any]] = {
    "web": {"port": 0},
    "xmpp": {"port": 0},
    "network": {"allow_private": ["127.0.0.0/8"]},
    "vendor": {"requests_per_second": 1000},
}


def write_settings(folder: Path, **sections: Mapping[str, Any]) -> None:
    """`LOCAL_SETTINGS` with these sections on top. JSON's plain values are valid TOML."""
    (folder / "shops").mkdir(parents=True, exist_ok=True)
    (folder / "shopfolk.toml").write_text(
        "".join(
            f"{section}.{key} = {json.dumps(value)}\n"
            for section, table in (LOCAL_SETTINGS | sections).items()
            for key, value in table.items()
        )
    )


def access(folder: Path) -> Any:
    return json.loads((folder / "access.json").read_bytes())


def api_session(access: Mapping[str, Any]) -> aiohttp.ClientSession:
    headers = {"Authorization": f"Bearer {access['token']}"}
    return aiohttp.ClientSession(access["web"], headers=headers)


async def import_list(api: aiohttp.ClientSession, text: str) -> None:
    """Returns once every row is a watch."""
    async with api.post("/api/import/file", data=io.BytesIO(text.encode())) as response:
        job = await response.json()
    while job.get("state") in ("reading", "adding"):
        async with api.get("/api/import?wait=10") as response:
            job = await response.json()
    if job.get("state") != "done" or job["skipped"]:
        raise RuntimeError(f"the import failed: {job}")


@asynccontextmanager
async def started(folder: Path, *command: str) -> AsyncIterator[asyncio.subprocess.Process]:
    """Yields once the society says that it is ready."""
    process = await asyncio.create_subprocess_exec(
        *SHOPFOLK, *(command or ["start"]), "--data", str(folder), stdout=asyncio.subprocess.PIPE
    )
    try:
        assert process.stdout
        if not await process.stdout.readline():
            raise RuntimeError(f"shopfolk exited with {await process.wait()}")
        yield process
    finally:
        if process.returncode is None:
            process.terminate()
        await process.wait()


async def shopfolk(*arguments: object) -> tuple[int, str]:
    """Runs a command to its end: the exit status, and all that it printed."""
    process = await asyncio.create_subprocess_exec(
        *SHOPFOLK,
        *map(str, arguments),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    output, _ = await process.communicate()
    return await process.wait(), output.decode()
