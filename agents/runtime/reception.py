"""Sorts an agent's incoming stanzas by who sent them: an agent, a known person or a stranger."""

from contextlib import suppress
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element

from agents.runtime.stanzas import ACL, Decoder, Malformed
from agents.runtime.xmltext import UNAVAILABLE, attribute
from behaviours.errors import Setback
from behaviours.journal import OFF_RECORD
from ontology.acl import Act
from ontology.content import Reason
from ontology.roles import role_of

if TYPE_CHECKING:
    from agents.runtime.agent import SocietyAgent


class Reception:
    def __init__(self, agent: "SocietyAgent") -> None:
        self._agent = agent
        self._board = agent.board
        self._decoder = Decoder(agent.board.address)

    def take(self, stanza: Element) -> bool:
        """False for what is left to slixmpp: logging in, pings and the owner's commands."""
        client = stanza.get("from", "")
        sender = client.partition("/")[0]
        match stanza.tag:
            case "{jabber:client}message":
                self._message(stanza, sender, client)
            case "{jabber:client}presence":
                self._presence(stanza, sender, client)
            case "{jabber:client}iq" if not self._may_query(sender):
                if stanza.get("type") in ("get", "set"):  # as if this agent were offline
                    heading = f"to={attribute(client)} id={attribute(stanza.get('id', ''))}"
                    self._agent.emit(f'<iq type="error" {heading}>{UNAVAILABLE}</iq>')
            case _:
                return False
        return True

    def _may_query(self, sender: str) -> bool:
        return sender in ("", self._board.domain, self._board.address, self._agent.context.owner)

    def _message(self, stanza: Element, sender: str, client: str) -> None:
        kind = stanza.get("type", "normal")
        if kind == "error":  # with a body, SPADE would take it for an ordinary message
            self._board.bounced(stanza.get("id", ""), sender)
        elif role_of(sender, self._board.domain):
            with suppress(Setback):
                self._agent.client.greet(sender)
            self._envelope(stanza, sender)
        elif self._agent.knows(sender) and kind in ("chat", "normal"):
            if stanza.find(ACL) is not None:
                self._envelope(stanza, sender)
            elif (line := stanza.findtext("{jabber:client}body")) and not line.isspace():
                self._agent.chats.take(sender, client, line)

    def _envelope(self, stanza: Element, sender: str) -> None:
        try:
            envelope = self._decoder.decode(stanza, sender)
        except Malformed as error:
            reason = Reason(code="malformed", text=str(error))
            self._board.answer(error.heading, Act.NOT_UNDERSTOOD, reason)
            if waiting := self._board.conversations.get((error.heading.conversation_id, sender)):
                waiting.break_off(reason)
            return
        if envelope:
            self._board.deliver(envelope)
            if not envelope.conversation_id.startswith(OFF_RECORD):
                self._agent.received += 1
                self._agent.refresh_presence()

    def _presence(self, stanza: Element, sender: str, client: str) -> None:
        kind = stanza.get("type", "available")
        if kind == "unavailable" and role_of(sender, self._board.domain):
            self._board.departed(sender)
        elif self._agent.knows(sender):
            if kind == "subscribe":
                self._agent.emit(f'<presence type="subscribed" to={attribute(sender)}/>')
            self._agent.on_presence(sender, client, kind)
