"""The base of every agent: a `spade.Agent` that is always on the wire and never gives up."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Collection
from contextlib import AsyncExitStack, suppress
from typing import Any, ClassVar, NamedTuple, TypeVar

import spade.agent

from agents.runtime import inspection, keeping, reporting, stanzas
from agents.runtime.chat import Chats
from agents.runtime.context import Context
from agents.runtime.database import Database, Migration
from agents.runtime.holdings import Selections
from agents.runtime.link import CannotLogIn, Link
from agents.runtime.logs import where
from agents.runtime.reception import Reception
from agents.runtime.xmltext import attribute, text
from behaviours.errors import Setback
from behaviours.journal import OFF_RECORD
from behaviours.request import Answerer
from behaviours.supervised import Supervised
from behaviours.switchboard import Switchboard
from ontology.acl import Act, Envelope
from ontology.content import Content
from ontology.observing import Inspect, Report
from ontology.protocols import QUERY, REQUEST, Protocol
from ontology.roles import Role

C = TypeVar("C", bound=Content)
B = TypeVar("B", bound=Supervised)
REDIAL_SECONDS = (0.05, 2.0)
PRESENCE_DELAY_SECONDS = 0.3
MAX_CHAT_CHARACTERS = 20_000  # escaped, it still fits one stanza


class Mood(NamedTuple):
    """An agent's presence. A troubled agent shows as "do not disturb"."""

    text: str
    troubled: bool = False


class SocietyAgent(spade.agent.Agent):
    """A role overrides `setup` to add its behaviours, and `mood` and `facts` to describe itself."""

    job: ClassVar[str] = ""
    migrations: ClassVar[tuple[Migration, ...]] = ()
    behaviours: list[Supervised]
    client: Any

    def __init__(self, context: Context) -> None:
        super().__init__(context.address, context.password, context.server.port, True)
        # SPADE hands messages between registered agents directly, with any claimed sender.
        self.container.unregister(context.address)
        self.loop = asyncio.get_running_loop()
        self.context = context
        self.clock = context.clock
        self.started = self.clock.now()
        self.log = logging.getLogger(f"shopfolk.{context.name}")
        self.board = Switchboard(context.address, self.clock, self._post)
        self.database = Database(context.database_url)
        self.resources = AsyncExitStack()
        self.chats = self.add(Chats(self.on_chat, self.say))
        self.serve(Inspect, self._inspect, {Role.PRIVACY}, QUERY)
        self.sent: Counter[Act] = Counter()
        self.received = 0
        self.last_crash: str | None = None
        self._reception = Reception(self)
        self._shown: Mood | None = None
        self._presence_timer: asyncio.TimerHandle | None = None
        self._redialling: asyncio.Task[None] | None = None

    def mood(self) -> Mood:
        return Mood("ready")

    def facts(self) -> dict[str, str]:
        """Lines for `status`. Never a query or a persona."""
        return {}

    def members(self) -> tuple[str, ...]:
        """The names of the agents that it has a register of."""
        return ()

    def knows(self, person: str) -> bool:
        return person == self.context.owner

    async def on_chat(self, person: str, line: str) -> str:
        return inspection.answer(self, line)

    def on_presence(self, person: str, client: str, kind: str) -> None:
        """A known person's presence stanza."""

    def on_redial(self) -> None:
        """The connection is back after a loss."""

    async def forget(self, persona: str) -> None:
        """Drops what memory holds of a persona. Its rows are erased next, in every table."""

    def also_holds(self, persona: str) -> Selections:
        """A persona's rows that neither a `persona` column nor a foreign key leads to."""
        return {}

    async def farewell(self) -> None:
        """Last messages before a clean stop."""

    def add(self, behaviour: B) -> B:
        self.add_behaviour(behaviour)
        return behaviour

    def serve(
        self,
        kind: type[C],
        handler: Callable[[C, str], Awaitable[Content]],
        callers: Collection[Role],
        protocol: Protocol = REQUEST,
    ) -> None:
        self.add(Answerer(protocol, kind, handler, callers))

    async def start(self, auto_register: bool = False) -> None:
        """Sets up before logging in, so that no early message finds the agent unprepared."""
        try:
            self.resources.push_async_callback(self.database.close)
            await self.database.migrate(self.migrations)
            await keeping.take_on_duties(self)
            await self.setup()
            await self._dial()
        except BaseException:
            await self.resources.aclose()
            raise
        self._alive.set()
        for behaviour in self.behaviours:
            behaviour.start()
        self._redialling = asyncio.create_task(self._redial())

    async def stop(self) -> None:
        if self._redialling is None:
            return
        self._redialling.cancel()
        self._redialling = None
        await asyncio.gather(*(behaviour.halt() for behaviour in self.behaviours))
        await self.farewell()
        await self.client.log_out()
        self.board.disconnected(f"the {self.name} agent is stopping")
        self._alive.clear()
        await self.resources.aclose()

    def emit(self, stanza: str) -> None:
        """Sends a stanza that is not worth keeping if the server is away."""
        with suppress(Setback):
            self.client.write(stanza.encode())

    def say(self, person: str, message: str) -> None:
        for start in range(0, len(message), MAX_CHAT_CHARACTERS):
            body = text(message[start : start + MAX_CHAT_CHARACTERS])
            self.emit(f'<message type="chat" to={attribute(person)}><body>{body}</body></message>')

    def report(self, trouble: str) -> None:
        self.log.warning(trouble)
        if self.client:
            self.say(self.context.owner, trouble)

    def report_crash(self, behaviour: Supervised, error: Exception) -> None:
        self.log.error("%s crashed", behaviour.name, exc_info=error)
        crash = f"{behaviour.name} ({where(error)})"
        if crash != self.last_crash:
            self.say(self.context.owner, f"My behaviour {crash} crashed, and was restarted.")
        self.last_crash = crash

    def refresh_presence(self) -> None:
        """Shows the mood soon, so that a burst of work costs one stanza."""
        if self._presence_timer is None:
            loop = asyncio.get_running_loop()
            self._presence_timer = loop.call_later(PRESENCE_DELAY_SECONDS, self._show_presence)

    async def _inspect(self, asked: Inspect, sender: str) -> Report:
        return reporting.report(self, asked)

    def _show_presence(self) -> None:
        self._presence_timer = None
        if self.client and (mood := self.mood()) != self._shown:
            self._shown = mood
            show = "<show>dnd</show>" if mood.troubled else ""
            self.emit(f"<presence>{show}<status>{text(mood.text)}</status></presence>")

    def _post(self, envelope: Envelope) -> None:
        self.client.greet(envelope.receiver)
        self.client.write(stanzas.encode(envelope))
        if not envelope.conversation_id.startswith(OFF_RECORD):
            self.sent[envelope.performative] += 1
        if self.context.tap:
            self.context.tap(envelope)

    async def _dial(self) -> None:
        self.client = Link(self.context.server, self.name, self.password, self._reception.take)
        inspection.offer_commands(self, self.client)
        await self.client.log_in()
        self._shown = None
        self._show_presence()
        await self.client.round_trip()  # only now does the server route messages here

    async def _redial(self) -> None:
        shortest, longest = REDIAL_SECONDS
        while True:
            await self.client.until_lost()
            self.board.disconnected()
            self.log.warning("lost the XMPP server; redialling")
            pause, told = shortest, None
            while not self.client.is_up:
                await asyncio.sleep(pause)
                pause = min(pause * 2, longest)
                try:
                    await self._dial()
                except CannotLogIn as error:
                    if pause == longest and str(error) != told:
                        self.log.warning(told := str(error))
            self.log.info("connected again")
            self.on_redial()
