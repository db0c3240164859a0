"""Packets as stanzas. One has no thread, and an id that is new on each hop."""

import secrets
from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import suppress
from xml.etree.ElementTree import Element

from agents.runtime.agent import SocietyAgent
from agents.runtime.mix.packets import Packet
from agents.runtime.reception import Reception
from agents.runtime.xmltext import attribute

NAMESPACE = "urn:shopfolk:mix:1"
PACKET = f"{{{NAMESPACE}}}packet"


def stanza_of(packet: Packet) -> bytes:
    head = f'<message to={attribute(packet.to)} id="{secrets.token_hex(8)}">'
    return b'%s<packet xmlns="%s">%s</packet></message>' % (
        head.encode(),
        NAMESPACE.encode(),
        b64encode(packet.data),
    )


class PacketReception(Reception):
    """Takes packets from anybody, and neither greets nor answers their senders."""

    def __init__(self, agent: SocietyAgent, on_packet: Callable[[bytes], None]) -> None:
        super().__init__(agent)
        self._on_packet = on_packet

    def take(self, stanza: Element) -> bool:
        if stanza.get("type") == "error" or (written := stanza.findtext(PACKET)) is None:
            return self.take_other(stanza)
        data = b""
        with suppress(ValueError):
            data = b64decode(written)
        self._on_packet(data)
        return True

    def take_other(self, stanza: Element) -> bool:
        return super().take(stanza)
