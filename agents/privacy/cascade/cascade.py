"""Carries each of the door's conversations to the gateway and back, on a line of its own."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

from agents.privacy.cascade.blinds import without_pictures
from agents.privacy.cascade.call import Call
from agents.privacy.cascade.uplink import Uplink
from agents.privacy.settings import DoorSettings
from agents.runtime import stanzas
from agents.runtime.context import Context
from agents.runtime.mix.cells import LINE_LIFE, Cell, Parcel
from agents.runtime.mix.packets import HEADER_BYTES, Alias, BadPacket, Claim, Hop, new_alias, wrap
from behaviours.errors import Failed, Setback
from behaviours.supervised import Standby
from ontology.acl import Act, Envelope
from ontology.content import Reason
from ontology.roles import name_of

DEADLINE_STEP_SECONDS = 60
PATIENCE_PER_CELL = timedelta(milliseconds=50)


class Cascade(Standby):
    def __init__(self, settings: DoorSettings, outside: Context) -> None:
        super().__init__("mix cascade")
        assert settings.gateway
        self.uplink = Uplink(outside, self._on_packet, self._on_bounce, self._on_gap)
        self._relays, self._gateway = settings.relays, settings.gateway
        self._patience = timedelta(seconds=settings.patience_seconds)
        self._calls: dict[str, Call] = {}
        self._claims: dict[bytes, tuple[Claim, Callable[[bytes], None]]] = {}

    def describe(self) -> str:
        return f"{len(self._calls)} open lines through {len(self._relays)} relays"

    def address(self, envelope: Envelope) -> Envelope:
        """As the gateway will send it. An exact deadline would tell when it left this door."""
        gateway, step = self._gateway.address, DEADLINE_STEP_SECONDS
        reply_by = envelope.reply_by and (envelope.reply_by.timestamp() // step + 2) * step
        return replace(
            envelope,
            sender=gateway,
            receiver=f"{name_of(envelope.receiver)}@{gateway.partition('@')[2]}",
            reply_by=datetime.fromtimestamp(reply_by, UTC) if reply_by else None,
        )

    def carry(self, envelope: Envelope) -> None:
        call = self._calls.get(envelope.conversation_id)
        if call and envelope.performative is Act.CANCEL:
            self._put(call, stanzas.encode(envelope))
        elif envelope.in_reply_to is None and envelope.performative is not Act.CANCEL:
            call = Call(envelope.conversation_id, self.board.address_of(name_of(envelope.receiver)))
            self._put(call, stanzas.encode(envelope))
            self._calls[call.conversation_id] = call
            self.spawn(self._attend(call))

    def _put(self, call: Call, written: bytes = b"") -> None:
        if not self.uplink.client.is_up:
            raise _closed(f"the XMPP server at {self.uplink.context.server.host} is not connected")
        back, on_cargo = self._relays[::-1], partial(self._on_cell, call)
        aliases = [self._alias(back, on_cargo) for _ in range(call.aliases_wanted())]
        call.granted += len(aliases)
        call.aliases += [header for _, header in aliases]
        path, now = (*self._relays, self._gateway), self.board.clock.now()
        for cell in call.line.cut(Parcel(written, tuple(alias for alias, _ in aliases))):
            self.uplink.send_packet(wrap(path, bytes(cell), now))

    def _alias(self, path: Sequence[Hop], on_cargo: Callable[[bytes], None]) -> tuple[Alias, bytes]:
        alias, claim = new_alias(path, self.uplink.full_address, self.board.clock.now())
        self._claims[claim.header] = claim, on_cargo
        return alias, claim.header

    def _on_packet(self, packet: bytes) -> None:
        if claimed := self._claims.pop(packet[:HEADER_BYTES], None):
            claim, on_cargo = claimed
            with suppress(BadPacket, Setback):  # the line falls silent, which `_attend` reports
                on_cargo(claim.open(packet))

    def _on_cell(self, call: Call, cargo: bytes) -> None:
        cell = Cell.read(cargo)
        call.hear(cell)
        for parcel in call.line.join(cell):
            if parcel.stanzas:
                self._deliver(call, parcel.stanzas)
        if self._is_open(call) and call.aliases_wanted():
            self._put(call)

    def _deliver(self, call: Call, written: bytes) -> None:
        if conversation := self.board.conversations.get((call.conversation_id, call.peer)):
            try:
                reply = stanzas.decode(written, call.peer)
            except stanzas.Malformed as error:
                conversation.break_off(Reason(code="malformed", text=str(error)))
                return
            conversation.deliver(
                replace(
                    reply,
                    receiver=self.board.address,
                    content=without_pictures(reply.content),
                    protocol=conversation.protocol.name,
                    conversation_id=conversation.id,
                    reply_with=self.board.label(conversation.id),
                )
            )

    def _on_bounce(self, address: str) -> None:
        if address == self._relays[0].address:
            for call in self._calls.values():
                if call.is_owed:
                    self._end(call, _closed(f"the relay {address} is not running"))

    def _on_gap(self) -> None:
        """Any line may have missed a cell while the uplink was down."""
        for call in self._calls.values():
            self._end(call, _closed("the connection to the XMPP server was lost"))

    def _is_open(self, call: Call) -> bool:
        conversation = self.board.conversations.get((call.conversation_id, call.peer))
        return conversation is not None and not conversation.is_over

    def _end(self, call: Call, setback: Setback) -> None:
        if conversation := self.board.conversations.get((call.conversation_id, call.peer)):
            conversation.break_off(setback.reason)
        call.stirred.set()

    async def _attend(self, call: Call) -> None:
        clock = self.board.clock
        expires = clock.now() + LINE_LIFE
        try:
            while self._is_open(call) and clock.now() < expires:
                call.stirred.clear()
                due = clock.now() + self._patience + PATIENCE_PER_CELL * call.line.made
                if not await self._within(call.stirred, due) and call.is_owed:
                    fault = await self._fault()
                    if not call.stirred.is_set():
                        self._end(call, fault)
            self._end(call, Failed("ended", "a line through the relays lasts half an hour at most"))
        finally:
            self.runs += 1
            del self._calls[call.conversation_id]
            for header in call.aliases:
                self._claims.pop(header, None)

    async def _fault(self) -> Failed:
        """A relay that passed errors back could be made to trace a packet, so the door probes."""
        first, *others = self._relays
        loops = [(first,), *((first, other, first) for other in others)]
        answers = await asyncio.gather(*map(self._comes_back, loops))
        silent = [hop for hop, back in zip(self._relays, answers, strict=True) if not back]
        who = f"relay {silent[0].address}" if silent else f"gateway {self._gateway.address}"
        return _closed(f"the {who} is down or too slow, or its key is not the one in [door]")

    async def _comes_back(self, loop: Sequence[Hop]) -> bool:
        back = asyncio.Event()
        alias, header = self._alias(loop, lambda _: back.set())
        try:
            with suppress(Setback):
                self.uplink.send_packet(alias.carry(b""))
            return await self._within(back, self.board.clock.now() + self._patience)
        finally:
            self._claims.pop(header, None)

    async def _within(self, event: asyncio.Event, until: datetime) -> bool:
        with suppress(TimeoutError):
            async with self.board.clock.deadline(until):
                await event.wait()
        return event.is_set()


def _closed(why: str) -> Failed:
    return Failed("unreachable", f"{why}; this door sends nothing by another way")
