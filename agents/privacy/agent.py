"""The privacy agent. People talk to it, and it talks to the society as their personae."""

import socket

from aiohttp import web

from agents.privacy import store
from agents.privacy.actions import catalogue, is_command
from agents.privacy.actions.declaration import Caller
from agents.privacy.delivery.dispatch import Dispatch
from agents.privacy.doors import api, chat
from agents.privacy.doors.web.site import Site
from agents.privacy.guidance.guide import Guide
from agents.privacy.keyring import Keyring
from agents.privacy.migrations import MIGRATIONS
from agents.privacy.observatory.lookout import Lookout
from agents.privacy.results import Result
from agents.privacy.settings import WebSettings
from agents.privacy.shop_news import ShopNews
from agents.privacy.transfer import files
from agents.privacy.transfer.importer import Importer
from agents.runtime import inspection
from agents.runtime.agent import Mood, SocietyAgent
from agents.runtime.context import OWNER, Context
from agents.runtime.settings import NetworkSettings
from behaviours.errors import Setback


class PrivacyAgent(SocietyAgent):
    job = "I am your assistant, and the only agent that knows who you are."
    migrations = MIGRATIONS

    def __init__(
        self,
        context: Context,
        listener: socket.socket,
        owner_token: str,
        network: NetworkSettings,
        settings: WebSettings,
    ) -> None:
        super().__init__(context)
        self.board.post = self.add(Keyring(self.database, self.board.post)).post
        self._site = Site(self, network, settings)
        self.delivery = Dispatch(self, network)
        self.guide = self.add(Guide(self._push))
        self.importer = self.add(Importer())
        self.lookout = Lookout(self)
        self.web_address = settings.address(listener.getsockname()[1])
        self._listener = listener
        self._owner_token = owner_token
        self._users: list[store.User] = []

    async def setup(self) -> None:
        await self.database.run(store.enrol, OWNER, self.context.owner, self._owner_token)
        await self.reload_users()
        for user in self._users:
            await self.delivery.enrol(user)
        self.add(ShopNews(lambda line: self.say(self.context.owner, line)))

    async def start(self, auto_register: bool = False) -> None:
        await super().start()
        self.delivery.subscribe()
        app = api.application(self)
        files.mount(app, self)
        self._site.mount(app)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        self.resources.push_async_callback(runner.cleanup)
        await web.SockSite(runner, self._listener).start()

    async def reload_users(self) -> None:
        self._users = await self.database.run(store.all_users)

    def mood(self) -> Mood:
        return Mood('ready; say "help"')

    def facts(self) -> dict[str, str]:
        lanes = self.delivery.lanes()
        failing = sum(lane.trouble is not None for lane in lanes)
        return {"users": str(len(self._users)), "channels": f"{len(lanes)}, {failing} failing"}

    def on_presence(self, person: str, client: str, kind: str) -> None:
        self.delivery.on_presence(person, client, kind)

    def on_redial(self) -> None:
        self.delivery.subscribe()

    def knows(self, person: str) -> bool:
        return any(user.jid == person for user in self._users)

    def user_with_token(self, token: str) -> store.User | None:
        digest = store.digest(token)
        return next((user for user in self._users if user.token_digest == digest), None)

    async def obey(self, caller: Caller, line: str) -> Result:
        """A typed command. The owner may also inspect this agent, as any other."""
        if caller.user.name == OWNER and inspection.command_in(line) not in (None, "help"):
            return Result([inspection.answer(self, line)])
        return await self.guide.hear(caller, line, self._answer)

    async def _answer(self, caller: Caller, line: str) -> Result:
        answered = await catalogue.as_answer(caller, line, is_command(line))
        return answered or await chat.obey(caller, line)

    def _push(self, caller: Caller, result: Result) -> None:
        if caller.user.jid:
            self.say(caller.user.jid, chat.as_text(result))

    async def on_chat(self, person: str, line: str) -> str:
        user = next(user for user in self._users if user.jid == person)
        try:
            return chat.as_text(await self.obey(Caller(self, user, user.persona, "chat"), line))
        except Setback as setback:
            return chat.sentence(setback.reason.text)
