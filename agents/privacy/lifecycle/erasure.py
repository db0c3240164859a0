"""Forgetting at the door, and an outbox for each agent that has to forget too."""

import asyncio
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import timedelta

from agents.privacy.lifecycle import store
from agents.runtime.database import Database
from behaviours.outbox import Outbox
from behaviours.periodic import Periodic
from ontology.personae import KEEPERS, Forget

# The agent rewrites its whole file, which may be large.
PATIENCE = timedelta(minutes=5)
WAIT_SECONDS = 2


class Erasure:
    def __init__(self, database: Database, drop_key: Callable[[str], None]) -> None:
        self._database = database
        self._drop_key = drop_key
        self._confirmed = asyncio.Event()
        # Also at the start, in case of a crash between a deletion and its scrubbing.
        self._unscrubbed = True
        self._scrubbing = Periodic("scrubbing", timedelta(minutes=10), self._scrub)
        self._outboxes = [self._outbox(role) for role in KEEPERS]
        self.behaviours = (self._scrubbing, *self._outboxes)

    async def finish(self, personae: Collection[str]) -> list[str]:
        """Follows the store's erasing. Returns the agents that have not confirmed in a moment."""
        for persona in personae:
            self._drop_key(persona)
        for outbox in self._outboxes:
            outbox.wake()
        with suppress(TimeoutError):
            async with asyncio.timeout(WAIT_SECONDS):
                while await self._unconfirmed(personae):
                    await self._confirmed.wait()
        waiting = await self._unconfirmed(personae)
        self._unscrubbed = True
        await self._scrub()
        return waiting

    async def _unconfirmed(self, personae: Collection[str]) -> list[str]:
        self._confirmed = asyncio.Event() if self._confirmed.is_set() else self._confirmed
        return await self._database.run(store.unconfirmed, personae)

    def _outbox(self, role: str) -> Outbox[Forget]:
        async def pending() -> list[Forget]:
            return [Forget(persona=one) for one in await self._database.run(store.owed_by, role)]

        async def acknowledged(sent: Forget) -> None:
            if await self._database.run(store.confirm, sent.persona, role):
                self._unscrubbed = True
                self._scrubbing.wake()
            self._confirmed.set()

        return Outbox(f"erasures at {role}", role, pending, acknowledged, PATIENCE)

    async def _scrub(self) -> None:
        if self._unscrubbed:
            self._unscrubbed = False
            if not await self._database.scrub():
                self._unscrubbed = True
