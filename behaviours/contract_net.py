"""FIPA Iterated Contract Net (SC00029, SC00030), with two rounds at most."""

import asyncio
import secrets
import typing
from collections.abc import Callable, Collection
from contextlib import ExitStack, suppress
from datetime import datetime, timedelta
from typing import Generic, Self, TypeVar

from behaviours.conversation import Conversation
from behaviours.errors import NoAnswer, Refused, Setback
from behaviours.responder import Responder
from behaviours.switchboard import LATE, Switchboard
from ontology.acl import Act
from ontology.content import Content, Done, Reason
from ontology.protocols import CONTRACT_NET
from ontology.roles import Role

C = TypeVar("C", bound=Content)
B = TypeVar("B", bound=Content)
R = TypeVar("R", bound=Content)

MAX_ROUNDS = 2
BIDDING_TIME = timedelta(seconds=2)
BID_VALIDITY = MAX_ROUNDS * BIDDING_TIME + timedelta(seconds=1)
_NOT_CHOSEN = Reason(code="not-chosen", text="the bid was not chosen")


class Tendering(Generic[B, R]):
    """The initiator. It keeps the deadlines and each bidder's state; its user only chooses.

        with Tendering(board, bidders, Bid, Findings) as tendering:
            bids = await tendering.call(call)
            results = await asyncio.gather(*(tendering.award(b, deadline) for b in choose(bids)))

    Bids that were not awarded are rejected on leaving the block.
    """

    def __init__(
        self, board: Switchboard, bidders: Collection[str], bid: type[B], result: type[R]
    ) -> None:
        self.setbacks: dict[str, Setback] = {}
        self._board = board
        self._bid = bid
        self._result = result
        self._rounds = 0
        self._stack = ExitStack()
        id_ = secrets.token_hex(12)
        self._conversations = {
            bidder: self._stack.enter_context(board.open(CONTRACT_NET, bidder, id_))
            for bidder in bidders
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._stack, suppress(Setback):
            for bidder, conversation in self._conversations.items():
                if conversation.last_act is Act.PROPOSE:
                    late = isinstance(self.setbacks.get(bidder), NoAnswer)
                    self.reject(bidder, LATE if late else _NOT_CHOSEN)
                elif conversation.last_act is Act.ACCEPT_PROPOSAL:
                    conversation.send(Act.CANCEL, Done())

    async def call(self, call: Content, among: Collection[str] | None = None) -> dict[str, B]:
        """One round of bids. A second round goes to `among`, who must have bid in the first."""
        self._rounds += 1
        if self._rounds > MAX_ROUNDS:
            raise RuntimeError(f"a contract net has {MAX_ROUNDS} rounds at most")
        bidders = list(self._conversations if among is None else among)
        closes = self._board.clock.now() + BIDDING_TIME
        bids = await asyncio.gather(
            *(self._step(bidder, Act.CFP, call, closes, self._bid) for bidder in bidders)
        )
        return {bidder: bid for bidder, bid in zip(bidders, bids, strict=True) if bid is not None}

    async def award(self, bidder: str, deadline: datetime) -> R | None:
        """The bidder's result; or None, with the cause in `setbacks`."""
        return await self._step(bidder, Act.ACCEPT_PROPOSAL, Done(), deadline, self._result)

    def reject(self, bidder: str, reason: Reason) -> None:
        self.setbacks.setdefault(bidder, Refused(reason.code, reason.text, reason.retry_at))
        self._conversations[bidder].send(Act.REJECT_PROPOSAL, reason)

    async def _step(
        self, bidder: str, act: Act, content: Content, until: datetime, answer: type[C]
    ) -> C | None:
        conversation = self._conversations[bidder]
        try:
            conversation.send(act, content, until)
            reply = Act.PROPOSE if act is Act.CFP else Act.INFORM
            return await conversation.expect(reply, answer, until)
        except Setback as setback:
            self.setbacks[bidder] = setback
            return None


class Commitment(typing.Protocol):
    """A bid, with whatever was reserved in order to keep it."""

    @property
    def bid(self) -> Content: ...

    async def fulfil(self) -> Content: ...

    def release(self) -> None:
        """Gives back what is still reserved. Called once, however the conversation ends."""


class Bidder(Responder[C]):
    """The participant. `commit` bids or raises `Refused`. No work starts before the award."""

    def __init__(
        self, kind: type[C], commit: Callable[[C], Commitment], callers: Collection[Role]
    ) -> None:
        super().__init__(CONTRACT_NET, kind, callers)
        self._commit = commit

    async def respond(self, conversation: Conversation, content: C, reply_by: datetime) -> None:
        for _ in range(MAX_ROUNDS):
            commitment = self._commit(content)
            try:
                lapses = self.board.clock.now() + BID_VALIDITY
                conversation.send(Act.PROPOSE, commitment.bid, lapses)
                verdict = await conversation.receive(lapses)
                if verdict.performative is Act.ACCEPT_PROPOSAL:
                    await self.perform(
                        conversation, commitment.fulfil(), verdict.reply_by or lapses
                    )
                elif verdict.performative is Act.CANCEL:
                    conversation.send(Act.INFORM, Done())
            except NoAnswer:
                return  # a bid that lapses counts as rejected
            finally:
                commitment.release()
            if verdict.performative is not Act.CFP or not isinstance(verdict.content, self.kind):
                return
            content = verdict.content
        raise Refused("too-many-rounds", f"a contract net has {MAX_ROUNDS} rounds at most")
