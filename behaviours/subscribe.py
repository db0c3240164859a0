"""FIPA Subscribe (SC00035) and its cancellation."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Collection
from contextlib import aclosing, suppress
from datetime import datetime, timedelta
from typing import Generic, Self, TypeVar

from behaviours.conversation import Conversation
from behaviours.errors import Failed, Setback
from behaviours.request import PATIENCE
from behaviours.responder import Responder
from behaviours.switchboard import Switchboard
from ontology.acl import Act
from ontology.content import Content, Done
from ontology.protocols import SUBSCRIBE
from ontology.roles import Role

C = TypeVar("C", bound=Content)
CANCELLING_TIME = timedelta(seconds=2)


class Subscription(Generic[C]):
    """The initiator: the present value and then each change, until the block is left.

    async with Subscription(board, "directory", lookup, Entries) as changes:
        async for entries in changes: ...
    """

    def __init__(self, board: Switchboard, to: str, topic: Content, value: type[C]) -> None:
        self._board = board
        self._to = board.address_of(to)
        self._topic = topic
        self._value = value

    async def __aenter__(self) -> Self:
        self._conversation = self._board.open(SUBSCRIBE, self._to)
        return self

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> C:
        first_by = None
        if self._conversation.last_act is None:
            first_by = self._board.clock.now() + PATIENCE
            self._conversation.send(Act.SUBSCRIBE, self._topic, first_by)
        return await self._conversation.expect(Act.INFORM, self._value, first_by)

    async def __aexit__(self, error: type[BaseException] | None, *details: object) -> None:
        with self._conversation as conversation, suppress(Setback):
            if conversation.last_act is None or conversation.is_over:
                return
            deadline = self._board.clock.now() + CANCELLING_TIME
            conversation.send(Act.CANCEL, Done(), deadline)
            while error is None and not isinstance(
                await conversation.expect(Act.INFORM, Content, deadline), Done
            ):
                pass  # values that were already on their way


class Publisher(Responder[C]):
    """The participant. `values` yields the present value and then each change."""

    def __init__(
        self,
        kind: type[C],
        values: Callable[[C], AsyncGenerator[Content, None]],
        callers: Collection[Role],
    ) -> None:
        super().__init__(SUBSCRIBE, kind, callers)
        self._values = values

    async def respond(self, conversation: Conversation, content: C, reply_by: datetime) -> None:
        async def publish() -> Content:
            async with aclosing(self._values(content)) as values:
                async for value in values:
                    conversation.send(Act.INFORM, value)
            raise Failed("ended", "there will be no more changes")

        try:
            await self.perform(conversation, publish(), None)
        except asyncio.CancelledError:
            # The behaviour may be halted while its agent stays connected.
            with suppress(Setback):
                conversation.send(Act.FAILURE, Failed("ended", "the agent is stopping").reason)
            raise
