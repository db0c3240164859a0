"""What a relay and the gateway both do: take a layer off each packet, and drop replays."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from agents.runtime.agent import SocietyAgent
from agents.runtime.context import Context
from agents.runtime.mix import marks
from agents.runtime.mix.packets import BadPacket, Packet, Peeled, hour_of, peel
from agents.runtime.mix.transport import PacketReception, stanza_of
from behaviours.errors import Setback
from behaviours.supervised import Supervised

MAX_WAITING = 2500  # 44 MB, and twice the largest message


class Batches(Supervised):
    def __init__(self, flush: Callable[[], Awaitable[None]]) -> None:
        super().__init__("batches")
        self.due = asyncio.Event()
        self._flush = flush

    async def run(self) -> None:
        await self.due.wait()
        self.due.clear()
        await self._flush()
        self.runs += 1


class Node(SocietyAgent):
    migrations = marks.MIGRATIONS

    def __init__(self, context: Context, key: X25519PrivateKey) -> None:
        super().__init__(context)
        self.passed = 0
        self.dropped = 0
        self._key = key
        self._waiting: list[Peeled] = []
        self._batches = self.add(Batches(self._flush))
        self._reception = PacketReception(self, self._take)

    async def gather(self) -> None:
        """Returns when the packets that are waiting are to be handled."""

    def handle(self, batch: list[Packet]) -> None:
        raise NotImplementedError

    def facts(self) -> dict[str, str]:
        return {"packets": f"{self.passed:,} passed, {self.dropped:,} dropped"}

    def send_packet(self, packet: Packet) -> None:
        with suppress(Setback):  # the door will find the line silent
            self.client.write(stanza_of(packet))

    def _take(self, data: bytes) -> None:
        with suppress(BadPacket):
            if len(self._waiting) < MAX_WAITING:
                self._waiting.append(peel(data, self._key))
                self._batches.due.set()
                return
        self.dropped += 1

    async def _flush(self) -> None:
        await self.gather()
        batch, self._waiting = self._waiting, []
        if batch:
            # On disk before anything is sent, so that not even a crash lets a packet pass twice.
            fresh = await self.database.run(marks.admit, batch, hour_of(self.clock.now()))
            self.passed += len(fresh)
            self.dropped += len(batch) - len(fresh)
            self.handle([one.packet for one in fresh])
