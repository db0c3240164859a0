"""Routes an agent's messages: replies to their conversation, openings to their responder.

SPADE's way, a behaviour and a template per conversation, tries every template on every message.
"""

import secrets
import typing
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from behaviours.clock import Clock
from behaviours.conversation import Conversation, Transcript
from behaviours.errors import NotUnderstood, Refused, Setback
from behaviours.journal import Journal
from ontology.acl import Act, Envelope
from ontology.content import Content, Done, Reason
from ontology.protocols import PROTOCOLS, SUBSCRIBE, Protocol
from ontology.roles import Role, name_of, role_of

LATE = Reason(code="late", text="the call has closed")


class Listener(typing.Protocol):
    callers: frozenset[Role]

    def take(self, opening: Envelope) -> None: ...


class Switchboard:
    def __init__(self, address: str, clock: Clock, post: Callable[[Envelope], None]) -> None:
        self.address = address
        self.domain = address.partition("@")[2]
        self.clock = clock
        self.post = post
        self.conversations: dict[tuple[str, str], Conversation] = {}
        self.finished: deque[Transcript] = deque(maxlen=20)
        self.journal = Journal(address)
        self._listeners: dict[tuple[str, type[Content]], Listener] = {}

    def address_of(self, name: str) -> str:
        return f"{name}@{self.domain}"

    def label(self, conversation_id: str) -> str:
        """A message id that names its conversation, since a bounce echoes nothing else."""
        # A counter would show which personae share a door.
        return f"{conversation_id}.{secrets.token_hex(8)}"

    def listen(self, protocol: Protocol, kind: type[Content], listener: Listener) -> None:
        self._listeners[protocol.name, kind] = listener

    def open(self, protocol: Protocol, peer: str, id_: str | None = None) -> Conversation:
        id_ = id_ or secrets.token_hex(12)
        return self._add(Conversation(self, protocol, id_, peer, initiator=True))

    def join(self, opening: Envelope) -> Conversation:
        protocol = PROTOCOLS[opening.protocol]
        id_, peer = opening.conversation_id, opening.sender
        conversation = self._add(Conversation(self, protocol, id_, peer, initiator=False))
        conversation.deliver(opening)
        return conversation

    def close(self, conversation: Conversation) -> None:
        del self.conversations[conversation.id, conversation.peer]
        if conversation.on_record:
            self.finished.append(conversation.transcript)

    def deliver(self, envelope: Envelope) -> None:
        # The sender is part of the key, so a reply counts only from the agent that was asked.
        conversation = self.conversations.get((envelope.conversation_id, envelope.sender))
        try:
            if conversation is None:
                self._deliver_first(envelope)
            elif not conversation.deliver(envelope):
                raise NotUnderstood("out-of-turn", f"{envelope.performative} is not legal here")
        except Setback as setback:
            self.answer(envelope, setback.act, setback.reason)

    def answer(self, envelope: Envelope, act: Act, content: Content) -> None:
        """Replies outside any conversation. Nothing answers `not-understood`: that could loop."""
        if envelope.performative is Act.NOT_UNDERSTOOD:
            return
        reply = Envelope(
            performative=act,
            sender=self.address,
            receiver=envelope.return_address,
            content=content,
            protocol=envelope.protocol,
            conversation_id=envelope.conversation_id,
            reply_with=self.label(envelope.conversation_id),
            in_reply_to=envelope.reply_with,
        )
        with suppress(Setback):
            self.post(reply)

    def bounced(self, label: str, peer: str) -> None:
        if conversation := self.conversations.get((label.rpartition(".")[0], peer)):
            conversation.break_off(_not_running(peer))

    def departed(self, peer: str) -> None:
        for conversation in self.conversations.values():
            if conversation.peer == peer:
                conversation.break_off(_not_running(peer))

    def disconnected(self, why: str = "lost the XMPP server") -> None:
        for conversation in self.conversations.values():
            conversation.break_off(Reason(code="unreachable", text=why))

    def _add(self, conversation: Conversation) -> Conversation:
        self.conversations[conversation.id, conversation.peer] = conversation
        return conversation

    def _deliver_first(self, envelope: Envelope) -> None:
        protocol = PROTOCOLS.get(envelope.protocol)
        if protocol is None:
            raise NotUnderstood("unknown-protocol", "this agent does not speak that protocol")
        if envelope.performative is Act.PROPOSE:
            self.answer(envelope, Act.REJECT_PROPOSAL, LATE)
        elif envelope.in_reply_to is None:
            self._listener_for(protocol, envelope).take(envelope)
        elif protocol is SUBSCRIBE and not isinstance(envelope.content, Done | Reason):
            self.answer(envelope, Act.CANCEL, Done())  # or it would publish to nobody for ever
        # What remains is a late reply in a conversation that is over.

    def _listener_for(self, protocol: Protocol, opening: Envelope) -> Listener:
        kind = type(opening.content)
        if opening.performative not in protocol.openings:
            raise NotUnderstood("out-of-turn", f"{opening.performative} opens no {protocol.name}")
        listener = self._listeners.get((protocol.name, kind))
        if listener is None:
            raise NotUnderstood("unknown-content", f"this agent takes no {kind.__name__}")
        parties = {opening.sender, opening.return_address}
        if any(role_of(party, self.domain) not in listener.callers for party in parties):
            raise Refused("unauthorised", f"your role may not send {kind.__name__}")
        return listener


def _not_running(peer: str) -> Reason:
    return Reason(code="unreachable", text=f"the {name_of(peer)} agent is not running")
