"""One run of a protocol between two agents, held to the protocol's table."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, TypeVar

from behaviours.errors import Failed, NoAnswer, setback
from behaviours.journal import OFF_RECORD
from ontology.acl import Act, Envelope
from ontology.content import Content, Reason
from ontology.protocols import Protocol
from ontology.roles import name_of

if TYPE_CHECKING:
    from behaviours.switchboard import Switchboard

C = TypeVar("C", bound=Content)
MAX_UNREAD = 100
# The key of the conversation that the running task answers.
_serving: ContextVar[tuple[str, str] | None] = ContextVar("serving", default=None)


@dataclass(frozen=True, slots=True)
class Transcript:
    """What may be kept of a conversation: who, when and which acts, but no content."""

    id: str
    protocol: str
    peer: str
    started: datetime
    acts: deque[Act]


class Conversation:
    def __init__(
        self, board: "Switchboard", protocol: Protocol, id_: str, peer: str, *, initiator: bool
    ) -> None:
        self.protocol = protocol
        self.id = id_
        self.peer = peer
        self.initiator = initiator
        self.on_record = not id_.startswith(OFF_RECORD)
        # A task may outlive the conversation that it was started for.
        serving = _serving.get()
        self.cause = serving[0] if serving and serving in board.conversations else None
        self.transcript = Transcript(id_, protocol.name, peer, board.clock.now(), deque(maxlen=12))
        self.last_act: Act | None = None
        self.last_sent: Envelope | None = None
        self._board = board
        self._heard: Envelope | None = None
        self._unread: deque[Envelope] = deque()
        self._on_arrival: Callable[[], None] | None = None

    def __enter__(self) -> "Conversation":
        if not self.initiator:  # it has a task of its own, so there is nothing to reset
            _serving.set((self.id, self.peer))
        return self

    def __exit__(self, *exception: object) -> None:
        if self.initiator and self.on_record and self.last_act and not self.is_over:
            self._board.journal.note_silence(self, self._board.clock.now())
        self._board.close(self)

    @property
    def is_over(self) -> bool:
        return self.protocol.is_over(self.last_act)

    def send(self, act: Act, content: Content, reply_by: datetime | None = None) -> None:
        """Once the peer has ended the conversation, there is nobody left to tell."""
        if self.is_over:
            return
        if not self.protocol.allows(self.last_act, act, by_initiator=self.initiator):
            if self.last_act is Act.CANCEL and self._unread:
                return  # the peer has cancelled, as the next `receive` will say
            raise RuntimeError(f"{self.protocol.name} has no {act} after {self.last_act}")
        envelope = Envelope(
            performative=act,
            sender=self._board.address,
            receiver=self._heard.return_address if self._heard else self.peer,
            content=content,
            protocol=self.protocol.name,
            conversation_id=self.id,
            reply_with=self._board.label(self.id),
            in_reply_to=self._heard.reply_with if self._heard else None,
            reply_by=reply_by,
        )
        self.pass_on(envelope)

    def pass_on(self, envelope: Envelope) -> None:
        """Sends it as it is, which a signed message needs."""
        self._board.post(envelope)
        self.last_sent = envelope
        self._record(envelope)

    def deliver(self, envelope: Envelope) -> bool:
        """Takes a message from the peer. False if it is out of turn."""
        if self._heard and envelope.reply_with == self._heard.reply_with:
            return True
        act = envelope.performative
        if not self.protocol.allows(self.last_act, act, by_initiator=not self.initiator):
            # Messages sent before our cancel was read are late, not wrong.
            return self.last_act is Act.CANCEL or (act is Act.CANCEL and self.is_over)
        if len(self._unread) >= MAX_UNREAD:
            self.break_off(Reason(code="overrun", text="messages came faster than they were read"))
        else:
            self._heard = envelope
            self._queue(envelope)
        return True

    def break_off(self, reason: Reason, act: Act = Act.FAILURE) -> None:
        """Ends the conversation as a FIPA platform does when it cannot deliver: by `failure`."""
        if not self.is_over:
            self._queue(
                Envelope(
                    performative=act,
                    sender=self.peer,
                    receiver=self._board.address,
                    content=reason,
                    protocol=self.protocol.name,
                    conversation_id=self.id,
                    reply_with="",
                )
            )

    async def receive(self, until: datetime | None) -> Envelope:
        if not self._unread:
            arrived = asyncio.Event()
            with self._watching(until, arrived.set):
                await arrived.wait()
        if not self._unread:
            raise NoAnswer("timeout", f"{name_of(self.peer)} did not answer in time")
        return self._unread.popleft()

    async def unless_interrupted(self, work: Awaitable[C], until: datetime | None) -> C | None:
        """The result of `work`, or None if the peer speaks first. The work is then cancelled."""
        timeout = asyncio.timeout(None)

        def interrupt() -> None:
            if not timeout.expired():
                timeout.reschedule(0)

        try:
            async with timeout:
                with self._watching(until, interrupt):
                    return await work
        except TimeoutError:
            if not timeout.expired():
                raise
        if not self._unread:
            raise Failed("timeout", "no answer by the deadline")
        return None

    async def expect(self, act: Act, kind: type[C], until: datetime | None) -> C:
        """The content of the next reply, passing over `agree`. Any other reply is a `Setback`."""
        reply = await self.receive(until)
        if reply.performative is Act.AGREE:
            reply = await self.receive(until)
        if reply.performative is act and isinstance(reply.content, kind):
            return reply.content
        raise setback(reply)

    @contextmanager
    def _watching(self, until: datetime | None, wake: Callable[[], None]) -> Iterator[None]:
        """Calls `wake` when a message is waiting or the time is up."""
        self._on_arrival = wake
        cancel = until and self._board.clock.call_at(until, wake)
        if self._unread:
            wake()
        try:
            yield
        finally:
            self._on_arrival = None
            if cancel:
                cancel()

    def _queue(self, envelope: Envelope) -> None:
        self._record(envelope)
        self._unread.append(envelope)
        if self._on_arrival:
            self._on_arrival()

    def _record(self, envelope: Envelope) -> None:
        self.last_act = envelope.performative
        self.transcript.acts.append(envelope.performative)
        if self.initiator and self.on_record:
            self._board.journal.note(self, envelope, self._board.clock.now())
