"""The relay agent: a timed mix (Chaum, 1981)."""

from datetime import timedelta
from secrets import SystemRandom

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from agents.relay.settings import RelaySettings
from agents.runtime.context import Context
from agents.runtime.mix.node import Node
from agents.runtime.mix.packets import Packet


class RelayAgent(Node):
    job = "I take one layer off each packet, and pass them on in shuffled batches."

    def __init__(self, context: Context, key: X25519PrivateKey, settings: RelaySettings) -> None:
        super().__init__(context, key)
        self._period = timedelta(seconds=settings.batch_seconds)

    async def gather(self) -> None:
        """Batches leave on a fixed beat, so the time says nothing of when a packet came."""
        now = self.clock.now()
        await self.clock.sleep_until(now + self._period - (now - self.started) % self._period)

    def handle(self, batch: list[Packet]) -> None:
        SystemRandom().shuffle(batch)
        for packet in batch:
            if packet.to:
                self.send_packet(packet)
