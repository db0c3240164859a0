"""Takes the monitor's announcements, and keeps a lane running for each channel of each user."""

import asyncio
from datetime import timedelta

from agents.privacy.delivery import ledger
from agents.privacy.delivery.lane import Lane, Outlet
from agents.privacy.delivery.ledger import CHAT, Channel
from agents.privacy.delivery.outlets import AppriseOutlet, ChatOutlet
from agents.privacy.delivery.sender import Sender
from agents.privacy.store import User
from agents.runtime.agent import SocietyAgent
from agents.runtime.settings import NetworkSettings
from behaviours.errors import Refused
from behaviours.periodic import Periodic
from ontology.alerts import Announce
from ontology.content import Done
from ontology.roles import Role

# An announcement is repeated only until it is acknowledged, which takes far less than this.
MEMORY = timedelta(days=30)


class Dispatch:
    def __init__(self, agent: SocietyAgent, network: NetworkSettings) -> None:
        self._agent = agent
        self._database = agent.database
        self._sender = Sender(network.allow_private)
        self._chats: dict[str, ChatOutlet] = {}
        self._lanes: dict[int, Lane] = {}
        agent.resources.push_async_callback(self._sender.close)
        agent.serve(Announce, self._enter, [Role.MONITOR])
        agent.add(Periodic("ledger sweep", timedelta(days=1), self._sweep))

    async def enrol(self, user: User) -> None:
        """Starts delivery to a user. If the agent is connected already, call `subscribe` next."""
        self._chats[user.name] = ChatOutlet(self._agent, user.jid)
        for channel in await self._database.run(ledger.enrol, user.name):
            self._open(channel)

    def subscribe(self) -> None:
        for chat in self._chats.values():
            chat.subscribe()

    def on_presence(self, person: str, client: str, kind: str) -> None:
        for user, chat in self._chats.items():
            if chat.person == person:
                chat.on_presence(client, kind)
                for lane in self.lanes(user):
                    if lane.outlet is chat:
                        lane.hurry(timedelta(0))

    def lanes(self, user: str | None = None) -> list[Lane]:
        return [lane for lane in self._lanes.values() if user in (None, lane.channel.user)]

    async def add(self, user: str, url: str) -> Lane:
        if url.lower() == CHAT:
            url, label = CHAT, "Chat"
        else:
            checked = await self._sender.check(url)
            if checked.trouble:
                raise Refused("invalid", checked.trouble)
            label = checked.label
        channel = await self._database.run(ledger.add_channel, user, url, label)
        return self._lanes.get(channel.id) or self._open(channel)

    async def remove(self, lane: Lane) -> None:
        if self._lanes.pop(lane.channel.id, None):
            self._agent.behaviours.remove(lane)
            await lane.halt()
            await self._database.run(ledger.remove_channel, lane.channel)

    def _open(self, channel: Channel) -> Lane:
        outlet: Outlet = self._chats[channel.user]
        if channel.url != CHAT:
            outlet = AppriseOutlet(self._sender, channel.url)
        lane = self._lanes[channel.id] = self._agent.add(Lane(channel, outlet, self._database))
        return lane

    async def _enter(self, announce: Announce, sender: str) -> Done:
        # Once committed, the alerts must be pushed, even if the monitor has stopped waiting.
        await asyncio.shield(self.owe(announce))
        return Done()

    async def owe(self, announce: Announce) -> None:
        now = self._agent.clock.now()
        for channel in await self._database.run(ledger.enter, announce, now):
            if lane := self._lanes.get(channel):
                lane.hurry()

    async def _sweep(self) -> None:
        before = self._agent.clock.now() - MEMORY
        await self._database.run(ledger.forget_announcements, before)
        for lane in self.lanes():
            await lane.sweep(before)
