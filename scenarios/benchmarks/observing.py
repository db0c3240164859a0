"""The cost of being watched: CPU time of a society in this process, with shops at rest."""

import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from pathlib import Path

import uvloop

from agents.society.folder import DataFolder
from agents.society.launcher import Society
from agents.society.settings import load_settings
from behaviours.journal import Journal
from ontology.acl import Act, Envelope
from ontology.content import Done
from ontology.protocols import REQUEST
from scenarios.market.market import module_for
from scenarios.process import api_session, write_settings

ROUNDS = 10
NOTES = 20_000
Rows = list[tuple[str, str]]


def run(data: Path) -> Rows:
    return uvloop.run(_measure(10)) + uvloop.run(_measure(100))


async def _measure(shops: int) -> Rows:
    async with AsyncExitStack() as stack:
        folder = DataFolder(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        write_settings(folder.path)
        for number in range(shops):  # never searched, so never contacted
            module = module_for("larder", f"http://shop-{number}.example")
            (folder.shops / f"shop-{number}.xml").write_text(module)
        society = await stack.enter_async_context(Society(folder, load_settings(folder.settings)))
        api = await stack.enter_async_context(api_session(society.access))

        async def get(path: str) -> None:
            async with api.get(path, raise_for_status=True) as response:
                await response.read()

        await get("/society")
        paths = {
            "a refresh of the page": "/society/live?after=1000000",
            "metrics, which asks every agent": "/metrics",
            "the health check": "/healthz",
        }
        rows = [(what, f"{await _cpu(get, path) * 1000:.0f} ms") for what, path in paths.items()]
        rows.append(("noting a message, watched or not", f"{_note(society) * 1e6:.1f} µs"))
    return [(f"{shops} shops: {what}", figure) for what, figure in rows]


async def _cpu(get: Callable[[str], Awaitable[None]], path: str) -> float:
    began = time.process_time()
    for _ in range(ROUNDS):
        await get(path)
    return (time.process_time() - began) / ROUNDS


def _note(society: Society) -> float:
    board = society.agents["learning"].board
    journal = Journal(board.address)
    with board.open(REQUEST, board.address_of("monitor")) as conversation:
        message = Envelope(
            performative=Act.REQUEST,
            sender=board.address,
            receiver=conversation.peer,
            content=Done(),
            protocol=REQUEST.name,
            conversation_id=conversation.id,
            reply_with="1",
        )
        began = time.process_time()
        for _ in range(NOTES):
            journal.note(conversation, message, board.clock.now())
        return (time.process_time() - began) / NOTES
