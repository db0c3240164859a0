"""An own door's connection to the outside server. It carries packets and nothing else."""

from collections.abc import Callable
from xml.etree.ElementTree import Element

from agents.runtime.agent import SocietyAgent
from agents.runtime.context import Context
from agents.runtime.mix.packets import Packet
from agents.runtime.mix.transport import PacketReception, stanza_of


class Uplink(SocietyAgent):
    """It has no presence, so only what is sent to its full address reaches it."""

    def __init__(
        self,
        context: Context,
        on_packet: Callable[[bytes], None],
        on_bounce: Callable[[str], None],
        on_gap: Callable[[], None],
    ) -> None:
        super().__init__(context)
        self._on_gap = on_gap
        self._reception = _PacketsOnly(self, on_packet, on_bounce)

    @property
    def full_address(self) -> str:
        return str(self.client.boundjid.full)

    def on_redial(self) -> None:
        self._on_gap()

    def send_packet(self, packet: Packet) -> None:
        self.client.write(stanza_of(packet))

    def _show_presence(self) -> None:
        pass


class _PacketsOnly(PacketReception):
    def __init__(
        self, uplink: Uplink, on_packet: Callable[[bytes], None], on_bounce: Callable[[str], None]
    ) -> None:
        super().__init__(uplink, on_packet)
        self._on_bounce = on_bounce

    def take_other(self, stanza: Element) -> bool:
        if stanza.tag == "{jabber:client}message" and stanza.get("type") == "error":
            self._on_bounce(stanza.get("from", ""))
        if stanza.tag in ("{jabber:client}message", "{jabber:client}presence"):
            return True
        return super().take_other(stanza)

    def _may_query(self, sender: str) -> bool:
        return sender in ("", self._board.domain, self._board.address)
