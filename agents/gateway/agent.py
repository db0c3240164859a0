"""The gateway agent. It holds an own door's conversations for it, and never learns whose."""

from contextlib import suppress

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from agents.gateway.caller import Caller
from agents.gateway.settings import GatewaySettings
from agents.runtime.context import Context
from agents.runtime.mix.cells import MAX_CELLS, Cell
from agents.runtime.mix.node import Node
from agents.runtime.mix.packets import BadPacket, Packet, cargo_of
from behaviours.supervised import Standby

MAX_LINES = 2000
MAX_HELD_CELLS = 8 * MAX_CELLS


class GatewayAgent(Node):
    job = "I speak for the doors that users run themselves, and answer them through relays."

    def __init__(self, context: Context, key: X25519PrivateKey, settings: GatewaySettings) -> None:
        super().__init__(context, key)
        self._settings = settings
        self._callers: dict[bytes, Caller] = {}
        self._lines = self.add(Standby("lines"))

    def facts(self) -> dict[str, str]:
        return super().facts() | {"open lines": str(len(self._callers))}

    def handle(self, batch: list[Packet]) -> None:
        room = MAX_HELD_CELLS - sum(caller.held for caller in self._callers.values())
        for packet in batch[: max(room, 0)]:
            with suppress(BadPacket):
                self._take_cell(Cell.read(cargo_of(packet.data)))

    def _take_cell(self, cell: Cell) -> None:
        if cell.line not in self._callers and len(self._callers) < MAX_LINES:
            self._callers[cell.line] = Caller(cell.line, self.board, self.send_packet)
            self._lines.spawn(self._attend(cell.line))
        if caller := self._callers.get(cell.line):
            caller.take(cell)

    async def _attend(self, line: bytes) -> None:
        try:
            await self._callers[line].attend(administration=self._settings.administration)
        finally:
            del self._callers[line]
            self._lines.runs += 1
