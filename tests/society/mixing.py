"""A society with a gateway, three relays and own doors, each on a folder of its own."""

import shutil
from contextlib import AsyncExitStack, asynccontextmanager

from agents.society.launcher import Society
from agents.society.settings import load_settings
from ontology.roles import Role
from scenarios.cascade import Layout


class Mixnet:
    def __init__(self, society, stack):
        self.society, self._stack, self.running = society, stack, {}
        network = society.network
        xmpp = {"host": network.server.host, "port": network.server.port}
        xmpp["certificate"] = str(network.certificate)
        self.layout = Layout(society.folder.path.parent, xmpp, society.folder)
        self.folders = {"gateway": society.folder}

    async def start(self, name):
        role = next((r for r in (Role.GATEWAY, Role.RELAY) if name.startswith(r)), Role.PRIVACY)
        folder = self.folders[name]
        if role is not Role.GATEWAY:
            await self.society.network.provision(name)
            folder.create()
            shutil.copy(self.society.folder.secret_path(f"{name}.password"), folder.secret_path(""))
        party = Society(
            folder, load_settings(folder.settings), roles=[role], clock=self.society.clock
        )
        self.running[name] = await self._stack.enter_async_context(party)
        return party

    async def stop(self, name):
        await self.running.pop(name).__aexit__()

    async def door(self, user, through="abc", **settings):
        self.folders[user] = self.layout.door(user, through, **settings)
        return await self.start(user)

    def agent(self, name):
        (agent,) = self.running[name].agents.values()
        return agent


@asynccontextmanager
async def mixnet(society):
    async with AsyncExitStack() as stack:
        net = Mixnet(society, stack)
        await net.start("gateway")
        for name in "abc":
            net.folders[f"relay-{name}"] = net.layout.relay(name, batch_seconds=0.002)
            await net.start(f"relay-{name}")
        yield net
