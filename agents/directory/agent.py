"""The directory agent."""

import asyncio
from collections.abc import AsyncGenerator
from datetime import timedelta

from agents.directory import store
from agents.directory.registry import Lease, Registry
from agents.runtime.agent import Mood, SocietyAgent
from agents.runtime.context import Context
from behaviours.errors import Setback
from behaviours.periodic import Periodic
from behaviours.request import query
from behaviours.subscribe import Publisher
from ontology.content import Done
from ontology.management import Deregister, Entries, Entry, Lookup, Modify, Register
from ontology.protocols import QUERY
from ontology.roles import Role, name_of


class DirectoryAgent(SocietyAgent):
    job = "I list the agents and the services they offer."
    migrations = store.MIGRATIONS

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._registry = Registry()
        self._restored: list[Lease] = []
        self._changed = asyncio.Event()

    async def setup(self) -> None:
        self._registry = Registry(await self.database.run(store.load))
        everyone = set(Role)
        self.serve(Register, self._register, everyone)
        self.serve(Modify, self._modify, everyone)
        self.serve(Deregister, self._deregister, everyone)
        self.serve(Lookup, self._search, everyone)
        self.serve(Lookup, self._search, everyone, QUERY)
        self.add(Publisher(Lookup, self._changes, everyone))
        self._restored = list(self._registry.leases.values())
        self.add(Periodic("expire leases", timedelta(minutes=1), self._expire))

    def mood(self) -> Mood:
        return Mood(f"{len(self._registry.leases)} registered")

    def facts(self) -> dict[str, str]:
        return {"registered": ", ".join(self.members()) or "nobody"}

    def members(self) -> tuple[str, ...]:
        return tuple(map(name_of, sorted(self._registry.leases)))

    async def _register(self, action: Register, sender: str) -> Entry:
        return await self._keep(self._registry.register(action.entry, sender, self.clock.now()))

    async def _modify(self, action: Modify, sender: str) -> Entry:
        return await self._keep(self._registry.modify(action.entry, sender, self.clock.now()))

    async def _deregister(self, action: Deregister, sender: str) -> Done:
        self._registry.deregister(action.entry, sender, self.clock.now())
        await self._forget([sender])
        return Done()

    async def _search(self, lookup: Lookup, sender: str) -> Entries:
        return Entries(entries=self._registry.search(lookup, self.clock.now()))

    async def _changes(self, lookup: Lookup) -> AsyncGenerator[Entries, None]:
        told = None
        while True:
            changed = self._changed
            if (found := self._registry.search(lookup, self.clock.now())) != told:
                told = found
                yield Entries(entries=found)
            await changed.wait()

    async def _expire(self) -> None:
        restored, self._restored = self._restored, []
        await asyncio.gather(*map(self._call_roll, restored))
        if expired := self._registry.expire(self.clock.now()):
            await self._forget(expired)

    async def _call_roll(self, lease: Lease) -> None:
        """A lease from before a crash may have lost its agent. Any answer shows that it has not."""
        try:
            await query(self.board, name_of(lease.name), Lookup(template=Entry()), Entries)
        except Setback as setback:
            unrenewed = self._registry.leases.get(lease.name) is lease
            if setback.reason.code == "unreachable" and unrenewed:
                del self._registry.leases[lease.name]
                await self._forget([lease.name])

    async def _keep(self, lease: Lease) -> Entry:
        self._announce()
        await self.database.run(store.save, lease)
        return lease.entry

    async def _forget(self, names: list[str]) -> None:
        self._announce()
        await self.database.run(store.delete, names)

    def _announce(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()
        self.refresh_presence()
