"""The privacy agent. People talk to it, and it talks to the society as their personae."""

import socket

from aiohttp import web

from agents.privacy import store
from agents.privacy.actions import catalogue, is_command
from agents.privacy.actions.declaration import Caller
from agents.privacy.doors import api, chat
from agents.privacy.doors.web.site import Site
from agents.privacy.guidance.guide import Guide
from agents.privacy.keyring import Keyring
from agents.privacy.lifecycle.rotation import Rotation
from agents.privacy.migrations import MIGRATIONS
from agents.privacy.observatory.lookout import Lookout
from agents.privacy.people.channels import Channels
from agents.privacy.people.household import ChatAccounts, Household
from agents.privacy.people.phone import OutsideAccount
from agents.privacy.people.phones import Phones
from agents.privacy.people.store import Roll, roll
from agents.privacy.people.warden import Warden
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
        accounts: ChatAccounts,
        phone: OutsideAccount | None,
    ) -> None:
        super().__init__(context)
        keyring = self.add(Keyring(self.database, self.board.post))
        for behaviour in (*keyring.erasure.behaviours, Rotation(self)):
            self.add(behaviour)
        self.board.post = keyring.post
        self.warden = self.add(Warden(self.database, self.board.post))
        self.board.post = self.warden.post
        self.household = Household(self, accounts)
        self.phones = Phones(self, phone)
        self._site = Site(self, network, settings)
        self.delivery = Channels(self, network, self.phones)
        self.guide = self.add(Guide(self._push))
        self.importer = self.add(Importer())
        self.lookout = Lookout(self)
        self.web_address = settings.address(listener.getsockname()[1])
        self._listener = listener
        self._owner_token = owner_token
        self.roll = Roll({}, {}, {}, {})

    async def setup(self) -> None:
        await self.database.run(store.enrol, OWNER, self.context.owner, self._owner_token)
        await self.reload_users()
        await self.warden.load()
        for user in self.roll.by_name.values():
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
        self.roll = await self.database.run(roll)

    def mood(self) -> Mood:
        return Mood('ready; say "help"')

    def facts(self) -> dict[str, str]:
        lanes = self.delivery.lanes()
        failing = sum(lane.trouble is not None for lane in lanes)
        users = str(len(self.roll.by_name))
        return {"users": users, "channels": f"{len(lanes)}, {failing} failing"}

    def on_presence(self, person: str, client: str, kind: str) -> None:
        self.delivery.on_presence(person, client, kind)

    def on_redial(self) -> None:
        self.delivery.subscribe()

    def knows(self, person: str) -> bool:
        return person in self.roll.by_jid

    def user_with_token(self, token: str) -> store.User | None:
        return self.roll.by_digest.get(store.digest(token))

    async def obey(self, caller: Caller, line: str) -> Result:
        """A typed command. The owner may also inspect this agent, as any other."""
        if inspection.command_in(line) not in (None, "help"):
            caller.require_owner("inspect an agent")
            return Result([inspection.answer(self, line)])
        return await self.guide.hear(caller, line, self._answer)

    async def _answer(self, caller: Caller, line: str) -> Result:
        answered = await catalogue.as_answer(caller, line, is_command(line))
        return answered or await chat.obey(caller, line)

    def _push(self, caller: Caller, result: Result) -> None:
        if caller.user.via == "phone":
            self.phones.say(caller.user.name, chat.as_text(result))
        elif caller.user.jid:
            self.say(caller.user.jid, chat.as_text(result))

    async def on_chat(self, person: str, line: str) -> str:
        user = self.roll.by_jid.get(person)  # they may have been removed while the line waited
        return await self.converse(user, line) if user else ""

    async def converse(self, user: store.User, line: str) -> str:
        try:
            return chat.as_text(await self.obey(Caller(self, user, user.persona, "chat"), line))
        except Setback as setback:
            return chat.sentence(setback.reason.text)
