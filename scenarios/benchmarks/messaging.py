"""Request round trips between two of our agents and between two stock SPADE agents."""

import json
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from statistics import median
from typing import Any

import spade.agent
import uvloop
from spade.behaviour import CyclicBehaviour, OneShotBehaviour
from spade.message import Message

from agents.runtime.agent import SocietyAgent
from agents.runtime.context import Context
from agents.society.folder import DataFolder
from agents.society.launcher import Society
from agents.society.settings import load_settings
from behaviours.request import request
from ontology.content import Content
from ontology.roles import Role
from scenarios.market.goods import all_goods
from scenarios.process import started, write_settings
from scenarios.prosody import Prosody

SIZES = (1000, 50_000)
ROUNDS, ROUND_SECONDS = 5, 0.5
RoundTrip = Callable[[str], Awaitable[object]]


class Echo(Content):
    text: str


def run(data: Path) -> Iterator[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as scratch:
        yield from uvloop.run(_compare("embedded server", Path(scratch, "a"), {"port": 0}))
        with Prosody(Path(scratch, "prosody")) as prosody:
            yield from uvloop.run(_compare("Prosody", Path(scratch, "b"), prosody.settings))


async def _compare(server: str, path: Path, xmpp: Mapping[str, Any]) -> list[tuple[str, str]]:
    write_settings(path, xmpp=xmpp)
    folder = DataFolder(path)
    async with AsyncExitStack() as stack:
        await stack.enter_async_context(started(path, "start", "--only", "directory"))
        society = await stack.enter_async_context(
            Society(folder, load_settings(folder.settings), roles=())
        )
        contexts = [await society.context_for(f"vendor-{letter}") for letter in "abcd"]
        ours = await stack.enter_async_context(_ours(*contexts[:2]))
        stock = await stack.enter_async_context(_stock(*contexts[2:]))
        rows = []
        for size in SIZES:
            text = _titles(size)
            rates = [(await _rate(ours, text), await _rate(stock, text)) for _ in range(ROUNDS)]
            fast, slow = map(median, zip(*rates, strict=True))
            figure = f"{fast:,.0f} against {slow:,.0f} a second: {fast / slow:.1f} times"
            rows.append((f"{server}, {size // 1000} KB each way, ours against SPADE's", figure))
        return rows


def _titles(size: int) -> str:
    return "; ".join(good.title for good in all_goods())[:size]


async def _rate(round_trip: RoundTrip, text: str) -> float:
    began, count = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - began) < ROUND_SECONDS:
        if await round_trip(text) != text:
            raise RuntimeError("the answer differs from the request")
        count += 1
    return count / elapsed


@asynccontextmanager
async def _ours(asking: Context, answering: Context) -> AsyncIterator[RoundTrip]:
    async def echo(content: Echo, sender: str) -> Echo:
        return content

    async def round_trip(text: str) -> str:
        return (await request(client.board, server.name, Echo(text=text), Echo)).text

    client, server = SocietyAgent(asking), SocietyAgent(answering)
    server.serve(Echo, echo, {Role.VENDOR})
    async with AsyncExitStack() as stack:
        for agent in (client, server):
            await agent.start()
            stack.push_async_callback(agent.stop)
        yield round_trip


class _Answer(CyclicBehaviour):
    async def run(self) -> None:
        if message := await self.receive(1):
            reply = message.make_reply()
            reply.body = json.dumps(json.loads(reply.body or ""))
            reply.set_metadata("performative", "inform")
            await self.send(reply)


class _Mailbox(OneShotBehaviour):
    async def run(self) -> None:
        """Never started: the benchmark sends and receives through it."""


@asynccontextmanager
async def _stock(asking: Context, answering: Context) -> AsyncIterator[RoundTrip]:
    """As SPADE's manual does it, with the same ACL parameters as metadata, forced onto the wire."""

    async def round_trip(text: str) -> object:
        metadata = {"performative": "request", "protocol": "fipa-request", "language": "json"}
        metadata |= {"ontology": "shopfolk", "reply-with": "1", "reply-by": "2030-01-01T00:00Z"}
        body = json.dumps({"text": text})
        await mailbox.send(Message(answering.address, body=body, thread="1", metadata=metadata))
        reply = await mailbox.receive(10)
        return reply and json.loads(reply.body or "")["text"]

    agents: list[Any] = [
        spade.agent.Agent(context.address, context.password, context.server.port)
        for context in (asking, answering)
    ]
    async with AsyncExitStack() as stack:
        for agent in agents:
            agent.container.unregister(str(agent.jid))
            await agent.start(auto_register=False)
            await agent.client.plugin["xep_0199"].send_ping(asking.server.domain)
            stack.push_async_callback(agent.stop)
        mailbox = _Mailbox()  # type: ignore[no-untyped-call]
        mailbox.set_agent(agents[0])
        agents[0].behaviours.append(mailbox)
        agents[1].add_behaviour(_Answer())  # type: ignore[no-untyped-call]
        yield round_trip
