"""Sends what a transaction has left to be sent, until the receiver has acknowledged it."""

from collections.abc import Awaitable, Callable, Sequence
from datetime import timedelta
from typing import Generic, TypeVar

from behaviours.errors import Setback
from behaviours.periodic import Periodic
from behaviours.request import PATIENCE, request
from ontology.content import Content, Done

C = TypeVar("C", bound=Content)


class Outbox(Periodic, Generic[C]):
    """`wake` it after each such transaction. A crash may repeat a message, but loses none."""

    def __init__(
        self,
        name: str,
        to: str,
        pending: Callable[[], Awaitable[Sequence[C]]],
        acknowledged: Callable[[C], Awaitable[None]],
        within: timedelta = PATIENCE,
    ) -> None:
        super().__init__(name, timedelta(minutes=10), self._flush)
        self._to = to
        self._within = within
        self._pending = pending
        self._acknowledged = acknowledged

    async def _flush(self) -> None:
        while messages := await self._pending():
            setbacks = []
            for message in messages:
                try:
                    await request(self.board, self._to, message, Done, self._within)
                    await self._acknowledged(message)
                except Setback as setback:  # one refused message must not hold up the others
                    setbacks.append(setback)
            if setbacks:
                raise setbacks[0]
