"""What the participant's side of every protocol has in common."""

import asyncio
from abc import abstractmethod
from collections import OrderedDict, deque
from collections.abc import Awaitable, Collection
from contextlib import suppress
from datetime import datetime
from typing import Any, Generic, TypeVar, cast

from behaviours.conversation import Conversation
from behaviours.errors import Failed, Refused, Setback
from behaviours.signing import is_proven, personae_in
from behaviours.supervised import Standby
from ontology.acl import Act, Envelope
from ontology.content import Content, Done
from ontology.protocols import Protocol
from ontology.roles import DOORS, Role, name_of, role_of

C = TypeVar("C", bound=Content)
MAX_CONVERSATIONS = 1000
MAX_REMEMBERED = 5000
MAX_DISMISSED = 1000  # only messages that were already on their way have to be caught


class Responder(Standby, Generic[C]):
    """Answers one kind of opening, with a task per conversation so that none stalls another."""

    def __init__(self, protocol: Protocol, kind: type[C], callers: Collection[Role]) -> None:
        super().__init__(f"{protocol.name.removeprefix('fipa-')} {kind.__name__}")
        self.protocol = protocol
        self.kind = kind
        self.callers = frozenset(callers) | (DOORS if Role.PRIVACY in callers else frozenset())
        self._open = 0
        # Kept until the opening's deadline, after which a repeat is refused as expired.
        self._answered: OrderedDict[tuple[str, str], tuple[datetime, Envelope | None]]
        self._answered = OrderedDict()
        self._held: dict[Conversation, tuple[Content, asyncio.Task[Any] | None]] = {}
        self._dismissed: deque[str] = deque(maxlen=MAX_DISMISSED)

    @abstractmethod
    async def respond(self, conversation: Conversation, content: C, reply_by: datetime) -> None:
        """Plays the participant's part. A `Setback` raised here is sent as the closing act."""

    def set_agent(self, agent: Any) -> None:
        super().set_agent(agent)
        self.board.listen(self.protocol, self.kind, self)

    def describe(self) -> str:
        return f"{self._open} open"

    def take(self, opening: Envelope) -> None:
        if role_of(opening.sender, self.board.domain) in DOORS and not is_proven(opening):
            raise Refused("unsigned", "the message is not signed by the persona that it names")
        if remembered := self._answered.get((opening.sender, opening.reply_with)):
            if answer := remembered[1]:
                self.board.answer(opening, answer.performative, answer.content)
            return
        if self._open >= MAX_CONVERSATIONS:
            raise Refused("busy", "too many conversations at once")
        if self.is_killed():
            raise Failed("unreachable", f"the {name_of(self.board.address)} agent is not running")
        self._open += 1
        self.spawn(self._hold(self.board.join(opening)))

    def dismiss(self, persona: str) -> None:
        """Ends the work for a persona and takes no more, so that none is stored after erasure."""
        self._dismissed.append(persona)
        for conversation, (content, task) in self._held.items():
            if task and persona in personae_in(content):
                _close_with(conversation, _forgotten())
                task.cancel()

    async def perform(
        self, conversation: Conversation, work: Awaitable[Content], until: datetime | None
    ) -> None:
        """Informs the initiator of the result, unless it cancels first or the deadline passes."""
        result = await conversation.unless_interrupted(work, until)
        conversation.send(Act.INFORM, Done() if result is None else result)

    async def _hold(self, conversation: Conversation) -> None:
        with conversation:
            opening = await conversation.receive(None)
            self._held[conversation] = opening.content, asyncio.current_task()
            try:
                if self._dismissed and {*personae_in(opening.content)} & {*self._dismissed}:
                    raise _forgotten()
                await self.respond(
                    conversation, cast(C, opening.content), self._deadline_of(opening)
                )
            except Setback as setback:
                _close_with(conversation, setback)
            except Exception as error:  # noqa: BLE001 - one conversation must not end the rest
                self.crashed(error)
                _close_with(conversation, Failed("crashed", f"{self.name} met an internal error"))
            finally:
                del self._held[conversation]
                self._open -= 1
                self.runs += 1
                self._remember(opening, conversation.last_sent)

    def _deadline_of(self, opening: Envelope) -> datetime:
        if opening.reply_by is None:
            raise Refused("missing-parameter", "an opening message needs reply-by")
        if opening.reply_by <= self.board.clock.now():
            raise Refused("expired", "the message arrived after its deadline")
        return opening.reply_by

    def _remember(self, opening: Envelope, answer: Envelope | None) -> None:
        now = self.board.clock.now()
        # A bid is void once its conversation has closed, so only closing acts are repeated.
        closing = answer if answer and self.protocol.is_over(answer.performative) else None
        self._answered[opening.sender, opening.reply_with] = (opening.reply_by or now, closing)
        while self._answered:
            expires, _ = next(iter(self._answered.values()))
            if expires > now and len(self._answered) <= MAX_REMEMBERED:
                break
            self._answered.popitem(last=False)


def _forgotten() -> Refused:
    return Refused("not-found", "that persona has been forgotten")


def _close_with(conversation: Conversation, setback: Setback) -> None:
    """An agent that has agreed or been awarded can no longer refuse, only fail."""
    for act in (setback.act, Act.FAILURE):
        if conversation.protocol.allows(conversation.last_act, act, by_initiator=False):
            with suppress(Setback):
                conversation.send(act, setback.reason)
            return
