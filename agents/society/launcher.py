"""Starts a society, and stops it again."""

import asyncio
import json
from collections.abc import Callable, Collection
from contextlib import AsyncExitStack
from typing import Any, Self

from agents.catalogue.agent import CatalogueAgent
from agents.directory.agent import DirectoryAgent
from agents.gateway.agent import GatewayAgent
from agents.learning.agent import LearningAgent
from agents.monitor.agent import MonitorAgent
from agents.navigation.agent import NavigationAgent
from agents.privacy.agent import PrivacyAgent
from agents.privacy.cascade.own_door import put_behind
from agents.privacy.settings import USUAL_PORT
from agents.relay.agent import RelayAgent
from agents.runtime.agent import SocietyAgent
from agents.runtime.context import OWNER, Context
from agents.runtime.database import UnusableDatabase
from agents.runtime.link import CannotLogIn, WrongPassword
from agents.runtime.outbound import Outbound
from agents.runtime.ports import PortTaken, listen
from agents.society.accounts import Accounts, outside_account
from agents.society.errors import CannotStart
from agents.society.folder import DataFolder, write_atomically
from agents.society.mixing import key_of, open_cascade
from agents.society.network import Network
from agents.society.settings import Settings
from agents.society.vendors import Vendors
from agents.vendor.fetching import Fetcher
from agents.vendor.general.agent import GeneralVendorAgent
from behaviours.clock import Clock
from ontology.acl import Envelope
from ontology.protocols import SUBSCRIBE
from ontology.roles import USUAL_ROLES, Role


class Society:
    """`async with Society(folder, settings) as society:` is ready inside, and stopped after."""

    def __init__(
        self,
        folder: DataFolder,
        settings: Settings,
        *,
        roles: Collection[Role] = USUAL_ROLES,
        clock: Clock | None = None,
        tap: Callable[[Envelope], None] | None = None,
    ) -> None:
        self.folder = folder
        self.settings = settings
        self.clock = clock or Clock()
        self.network = Network(folder, settings.xmpp)
        self.vendors: Vendors | None = None
        # What access.json holds. Empty in a process that does not run the privacy agent.
        self.access: dict[str, Any] = {}
        self._roles = roles
        self._tap = tap
        self._agents: list[SocietyAgent] = []
        self._stack = AsyncExitStack()

    @property
    def agents(self) -> dict[str, SocietyAgent]:
        vendors = self.vendors.agents.values() if self.vendors else ()
        return {agent.name: agent for agent in (*self._agents, *vendors)}

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as self._stack:
            try:
                await self._start()
            except WrongPassword as error:
                raise CannotStart(f"{error}; see [xmpp] register_with") from None
            except (CannotLogIn, PortTaken, UnusableDatabase) as error:
                raise CannotStart(str(error)) from None
            self._stack = self._stack.pop_all()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._stack.aclose()

    def prepare(self, stack: AsyncExitStack) -> None:
        """Called once the folder is ours, before any agent starts."""

    async def context_for(self, name: str) -> Context:
        password = await self.network.provision(name)
        database = self.folder.database_url(name)
        return Context(name, password, self.network.server, self.clock, database, self._tap)

    async def settle(self) -> None:
        """Returns when no agent in this process has work in hand or due."""
        while any(map(_at_work, self.agents.values())):  # noqa: ASYNC110 - no one event marks it
            await asyncio.sleep(0.002)

    async def _start(self) -> None:
        """In order of need, and stopped in reverse: vendors sign off before the directory goes."""
        self.folder.create()
        self._stack.enter_context(self.folder.claimed(self._roles))
        if Role.PRIVACY in self._roles:
            self.folder.access.unlink(missing_ok=True)  # left by a crash; it would say "ready"
        self.prepare(self._stack)
        await self.network.open(self._stack)
        if Role.DIRECTORY in self._roles:
            await self._launch(DirectoryAgent(await self.context_for(Role.DIRECTORY)))
        if Role.VENDOR in self._roles:
            await self._launch_vendors()
        if Role.LEARNING in self._roles:
            context = await self.context_for(Role.LEARNING)
            learning, network = self.settings.learning, self.settings.network
            await self._launch(LearningAgent(context, learning, self.folder.path, network))
        await self.settle()  # every shop is in the directory before anybody looks for it
        if Role.MONITOR in self._roles:
            context = await self.context_for(Role.MONITOR)
            await self._launch(MonitorAgent(context, self.settings.monitor))
        if Role.CATALOGUE in self._roles:
            context = await self.context_for(Role.CATALOGUE)
            catalogue = self.settings.catalogue
            await self._launch(CatalogueAgent(context, catalogue, self.folder.catalogues))
        if Role.NAVIGATION in self._roles:
            context = await self.context_for(Role.NAVIGATION)
            await self._launch(NavigationAgent(context, self.settings.navigation))
        await self._launch_mixes()
        if Role.PRIVACY in self._roles:
            await self._open_doors()

    async def _launch_mixes(self) -> None:
        if Role.GATEWAY in self._roles:
            context, key = await self.context_for(Role.GATEWAY), key_of(self.folder, Role.GATEWAY)
            await self._launch(GatewayAgent(context, key, self.settings.gateway))
        if Role.RELAY in self._roles:
            relay = self.settings.relay
            context, key = await self.context_for(relay.account), key_of(self.folder, Role.RELAY)
            await self._launch(RelayAgent(context, key, relay))

    async def _launch(self, agent: SocietyAgent) -> None:
        self._stack.push_async_callback(agent.stop)
        await agent.start()
        self._agents.append(agent)

    async def _launch_vendors(self) -> None:
        outbound = await self._stack.enter_async_context(Outbound(self.settings.network))
        fetcher = Fetcher(outbound, self.clock, self.settings.vendor)
        self._stack.push_async_callback(fetcher.close)
        context = await self.context_for(Role.VENDOR)
        await self._launch(GeneralVendorAgent(context, fetcher, self.folder.shops))
        self.vendors = Vendors(self.folder.shops, self.context_for, fetcher)
        self._stack.push_async_callback(self.vendors.stop)
        await self.vendors.reconcile()
        self._stack.callback(asyncio.create_task(self.vendors.watch()).cancel)

    async def _open_doors(self) -> None:
        web, server = self.settings.web, self.network.server
        preferred = 0 if web.port == 0 else USUAL_PORT
        listener = self._stack.enter_context(listen(web.host, web.port, preferred, "[web] port"))
        token = self.folder.secret(f"{OWNER}.token")
        context = await self.context_for(Role.PRIVACY)
        accounts = Accounts(self.network, self.folder, self.settings.xmpp)
        phone = outside_account(self.folder, self.settings.phone)
        cascade = await open_cascade(self.folder, self.settings.door, self.clock, self._stack)
        door = PrivacyAgent(context, listener, token, self.settings.network, web, accounts, phone)
        if cascade:
            put_behind(door, cascade)
        await self._launch(door)
        self.access = {
            "web": web.local_address(listener.getsockname()[1]),
            "token": token,
            "xmpp": {
                "host": server.host,
                "port": server.port,
                "jid": context.owner,
                "password": await self.network.provision(OWNER),
                "assistant": context.address,
                "certificate": self.network.certificate and str(self.network.certificate),
            },
        }
        write_atomically(self.folder.access, json.dumps(self.access, indent=2) + "\n")
        self._stack.callback(self.folder.access.unlink, missing_ok=True)


def _at_work(agent: SocietyAgent) -> bool:
    conversations = agent.board.conversations.values()
    return any(behaviour.busy for behaviour in agent.behaviours) or any(
        conversation.protocol is not SUBSCRIBE for conversation in conversations
    )
