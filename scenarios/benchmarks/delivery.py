"""From an announced alert to a webhook: alone, beside a dead channel, and in a burst."""

import tempfile
import time
from pathlib import Path
from statistics import median

import uvloop

from agents.privacy import store
from agents.society.folder import DataFolder
from agents.society.launcher import Society
from agents.society.settings import load_settings
from ontology.roles import Role
from scenarios.process import api_session, write_settings
from scenarios.receivers import StandInMonitor, webhook


def run(data: Path) -> list[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as path:
        write_settings(Path(path))
        return uvloop.run(_measure(DataFolder(Path(path))))


async def _measure(folder: DataFolder) -> list[tuple[str, str]]:
    async with (
        webhook() as hook,
        webhook() as dead,
        Society(folder, load_settings(folder.settings), roles=[Role.PRIVACY]) as society,
        api_session(society.access) as api,
    ):
        monitor = StandInMonitor(await society.context_for(Role.MONITOR))
        await monitor.start()
        owner, *_ = await society.agents[Role.PRIVACY].database.run(store.all_users)

        async def push(count: int) -> float:
            began = time.perf_counter()
            for start in range(0, count, 1000):
                await monitor.raise_alerts(owner.persona, *["Kettle"] * min(count - start, 1000))
            while count:
                count -= (await hook.taken.get())["message"].count("Kettle")
            return time.perf_counter() - began

        began = time.perf_counter()
        await api.post("/api/channels", json={"url": hook.url}, raise_for_status=True)
        cold = time.perf_counter() - began
        alone = median([await push(1) for _ in range(15)])
        dead.hangs = True
        await api.post("/api/channels", json={"url": dead.url}, raise_for_status=True)
        beside = median([await push(1) for _ in range(15)])
        rows = [
            ("adding a channel, which starts Apprise", f"{cold:.2f} s"),
            ("alert to webhook", f"{alone * 1000:.0f} ms"),
            ("the same, beside a channel that hangs", f"{beside / alone:.2f} times that"),
        ]
        for count in (1000, 10_000):
            before, took = hook.attempts, await push(count)
            rows.append(
                (f"a burst of {count:,}", f"{took:.2f} s, {hook.attempts - before} messages")
            )
        await monitor.stop()
    return rows
