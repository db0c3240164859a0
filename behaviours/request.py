"""FIPA Request (SC00026) and FIPA Query (SC00027), which differ only in their opening act."""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from datetime import datetime, timedelta
from typing import TypeVar

from behaviours.conversation import Conversation
from behaviours.errors import Setback
from behaviours.journal import conversation_id
from behaviours.responder import Responder
from behaviours.switchboard import Switchboard
from ontology.acl import Act
from ontology.content import Content, Done
from ontology.protocols import QUERY, REQUEST, Protocol
from ontology.roles import Role

C = TypeVar("C", bound=Content)
PATIENCE = timedelta(seconds=10)


async def request(
    board: Switchboard, to: str, action: Content, answer: type[C], within: timedelta = PATIENCE
) -> C:
    """Has the agent named `to` do something. Raises a `Setback` unless it informs with `answer`."""
    return await _ask(board, REQUEST, Act.REQUEST, to, action, answer, within)


async def query(
    board: Switchboard, to: str, question: Content, answer: type[C], within: timedelta = PATIENCE
) -> C:
    return await _ask(board, QUERY, Act.QUERY_REF, to, question, answer, within)


async def _ask(
    board: Switchboard,
    protocol: Protocol,
    act: Act,
    to: str,
    content: Content,
    answer: type[C],
    within: timedelta,
) -> C:
    deadline = board.clock.now() + within
    with board.open(protocol, board.address_of(to), conversation_id(content)) as conversation:
        conversation.send(act, content, deadline)
        try:
            return await conversation.expect(Act.INFORM, answer, deadline)
        except asyncio.CancelledError:
            with suppress(Setback):
                conversation.send(Act.CANCEL, Done())
            raise


class Answerer(Responder[C]):
    """The participant. `handler` gets the content and the sender, and returns the result."""

    def __init__(
        self,
        protocol: Protocol,
        kind: type[C],
        handler: Callable[[C, str], Awaitable[Content]],
        callers: Collection[Role],
    ) -> None:
        super().__init__(protocol, kind, callers)
        self._handler = handler

    async def respond(self, conversation: Conversation, content: C, reply_by: datetime) -> None:
        await self.perform(conversation, self._handler(content, conversation.peer), reply_by)
