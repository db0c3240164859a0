"""The gateway's end of one line."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from agents.gateway import admission
from agents.runtime import stanzas
from agents.runtime.mix.cells import LINE_LIFE, MAX_CELLS, Cell, Line, Parcel
from agents.runtime.mix.packets import Alias, Packet
from behaviours.conversation import Conversation
from behaviours.errors import Failed, NotUnderstood, Refused, Setback
from behaviours.switchboard import Switchboard
from ontology.acl import Act, Envelope
from ontology.content import Content, Done
from ontology.protocols import PROTOCOLS, SUBSCRIBE

# For the rest of an opening, and for the aliases that the rest of a reply needs.
PATIENCE = timedelta(minutes=2)
MAX_ALIASES = 255


class Caller:
    def __init__(self, line: bytes, board: Switchboard, send: Callable[[Packet], None]) -> None:
        self._line = Line(line)
        self._board = board
        self._send = send
        self._aliases: deque[Alias] = deque(maxlen=MAX_ALIASES)
        self._unsent: deque[Cell] = deque()
        self._all_sent = asyncio.Event()
        self._opening: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()
        self._conversation: Conversation | None = None
        self._cancelled = False

    @property
    def held(self) -> int:
        return self._line.held + len(self._unsent)

    def take(self, cell: Cell) -> None:
        for parcel in self._line.join(cell):
            self._aliases.extend(parcel.aliases)
            if not self._opening.done():
                self._opening.set_result(parcel.stanzas)
            elif parcel.stanzas:  # all that an initiator can say after its opening
                self._cancel()
        self._use_aliases()

    async def attend(self, *, administration: bool) -> None:
        clock = self._board.clock
        with suppress(TimeoutError):
            async with clock.deadline(clock.now() + PATIENCE):
                written = await self._opening
            self._queue(Parcel())  # a receipt, by which the door tells slow work from a lost packet
            try:
                await self._converse(self._admitted(written, administration))
            except Setback as setback:
                self._tell(Act.FAILURE, setback.reason)
            async with clock.deadline(clock.now() + PATIENCE):
                await self._all_sent.wait()

    def _admitted(self, written: bytes, administration: bool) -> Envelope:
        try:
            opening = stanzas.decode(written, self._board.address)
        except stanzas.Malformed as error:
            raise NotUnderstood("malformed", str(error)) from None
        admission.check(opening, self._board.address, administration=administration)
        is_open = (opening.conversation_id, opening.receiver) in self._board.conversations
        if is_open or self._cancelled:
            raise Refused("conflict", "that conversation is cancelled, or open already")
        return opening

    async def _converse(self, opening: Envelope) -> None:
        protocol, until = PROTOCOLS[opening.protocol], self._board.clock.now() + LINE_LIFE
        if protocol is not SUBSCRIBE:
            until = min(until, opening.reply_by or until)
        with self._board.open(protocol, opening.receiver, opening.conversation_id) as conversation:
            self._conversation = conversation
            conversation.pass_on(opening)
            try:
                while True:
                    reply = await conversation.receive(until)
                    self._tell(reply.performative, reply.content)
                    if protocol.is_over(reply.performative) or (
                        self._cancelled and isinstance(reply.content, Done)
                    ):
                        return
                    if len(self._unsent) > MAX_CELLS:
                        raise Failed("overrun", "messages came faster than they were read")
            except asyncio.CancelledError:
                stopping = Failed("unreachable", "the gateway is stopping")
                self._tell(Act.FAILURE, stopping.reason)
                raise
            finally:
                self._cancel()

    def _cancel(self) -> None:
        if self._conversation and not self._cancelled:
            with suppress(Setback):
                self._conversation.send(Act.CANCEL, Done())
        self._cancelled = True

    def _tell(self, act: Act, content: Content) -> None:
        """The door knows the conversation by its line, and fills in the heading."""
        self._queue(
            Parcel(stanzas.encode(replace(stanzas.BLANK, performative=act, content=content)))
        )

    def _queue(self, parcel: Parcel) -> None:
        self._unsent.extend(self._line.cut(parcel))
        self._all_sent.clear()
        self._use_aliases()

    def _use_aliases(self) -> None:
        while self._unsent and self._aliases:
            cell = replace(self._unsent.popleft(), made=self._line.made)
            self._send(self._aliases.popleft().carry(bytes(cell)))
        if not self._unsent:
            self._all_sent.set()
