"""Alerts for a persona behind relays wait until its door asks for them."""

import asyncio
from collections.abc import AsyncGenerator

from agents.monitor import inbox
from agents.runtime.database import Database
from ontology.alerts import Announce, Collect, Collected, Uncollected
from ontology.content import Done


class Collection:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._changed = asyncio.Event()
        self._waiting: asyncio.Future[dict[str, Announce]] | None = None

    def wake(self) -> None:
        self._changed.set()
        self._changed, self._waiting = asyncio.Event(), None

    async def changes(self, asked: Collect) -> AsyncGenerator[Uncollected, None]:
        told = None
        while True:
            changed = self._changed
            if self._waiting is None:  # one reading serves every subscriber
                self._waiting = asyncio.ensure_future(self._database.run(inbox.uncollected))
            due = Uncollected(announce=(await asyncio.shield(self._waiting)).get(asked.persona))
            if due != told:
                yield (told := due)
            await changed.wait()

    async def acknowledge(self, receipt: Collected, sender: str) -> Done:
        await self._database.run(inbox.mark_announced, receipt)
        self.wake()
        return Done()
