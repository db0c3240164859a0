"""The two ways out: the agent's own chat connection, and Apprise."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from agents.privacy.delivery.jobs import Outcome
from agents.privacy.delivery.notes import Note, bundle
from agents.privacy.delivery.sender import Sender
from agents.runtime.agent import SocietyAgent
from agents.runtime.xmltext import attribute, text
from behaviours.errors import NoAnswer, Setback
from ontology.protocols import REQUEST

CHAT_CHARACTERS = 10_000


@dataclass(frozen=True, repr=False)
class AppriseOutlet:
    sender: Sender
    url: str

    def closed(self) -> None:
        return None

    async def send(self, notes: Sequence[Note]) -> Outcome:
        return await self.sender.send(self.url, notes)


class ChatOutlet:
    def __init__(self, agent: SocietyAgent, person: str | None) -> None:
        self.person = person
        self._agent = agent
        # Each of the person's clients, and the link that heard of it: an old link's word is void.
        self._clients: dict[str, object] = {}

    def subscribe(self) -> None:
        """Other servers than the embedded one show a presence only to accepted contacts."""
        if self.person:
            self._agent.emit(f'<presence type="subscribe" to={attribute(self.person)}/>')

    def on_presence(self, client: str, kind: str) -> None:
        if kind == "available":
            self._clients[client] = self._agent.client
        elif kind == "unavailable":
            self._clients.pop(client, None)
        elif kind == "subscribe":
            self.subscribe()

    def closed(self) -> str | None:
        link = self._agent.client
        online = link and link.is_up and any(heard is link for heard in self._clients.values())
        return None if online else "you to be online in chat"

    async def send(self, notes: Sequence[Note]) -> Outcome:
        if self.person is None or self.closed():
            return Outcome(trouble="you are not online, or have not accepted me as a contact")
        message = bundle(notes, CHAT_CHARACTERS)
        with suppress(Setback):
            if await self._handed_over(self.person, message.body):
                return Outcome(message.notes)
        return Outcome(message.notes, "the XMPP server did not take the message")

    async def _handed_over(self, person: str, body: str) -> bool:
        """The server works in order, so any bounce is back before the answer to a ping."""
        link, board = self._agent.client, self._agent.board
        with board.open(REQUEST, person) as conversation:  # which is told of a bounce
            heading = (
                f'type="chat" id={attribute(board.label(conversation.id))} to={attribute(person)}'
            )
            unstyled = '<unstyled xmlns="urn:xmpp:styling:0"/>'  # XEP-0393: *this* is not bold
            link.write(f"<message {heading}><body>{text(body)}</body>{unstyled}</message>".encode())
            await link.round_trip()
            with suppress(NoAnswer):
                await conversation.receive(board.clock.now())
                return False
        return bool(link.is_up)
