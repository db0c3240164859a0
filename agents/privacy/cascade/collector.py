"""The monitor cannot call on an own door, so the door keeps a line open for each persona."""

import asyncio
from contextlib import suppress
from datetime import timedelta
from secrets import SystemRandom

from agents.privacy.cascade import store
from agents.privacy.delivery.dispatch import Dispatch
from agents.runtime.database import Database
from behaviours.errors import Setback
from behaviours.periodic import Periodic
from behaviours.request import request
from behaviours.subscribe import Subscription
from ontology.alerts import Collect, Collected, Uncollected
from ontology.content import Done
from ontology.roles import Role

# In seconds, drawn afresh each time: lines that opened in step would be known for one door's.
STAGGER = (0, 120)
RENEWAL = (120, 360)
RETRY = (2, 60)


class Collector(Periodic):
    def __init__(self, database: Database, delivery: Dispatch) -> None:
        super().__init__("collection of alerts", timedelta(seconds=10), self._follow_personae)
        self._database = database
        self._delivery = delivery
        self._personae: set[str] = set()

    async def _follow_personae(self) -> None:
        known, self._personae = self._personae, await self._database.run(store.all_personae)
        for persona in self._personae - known:
            self.spawn(self._follow(persona))

    async def _follow(self, persona: str) -> None:
        clock = self.board.clock
        if len(self._personae) > 1:
            await clock.sleep_until(clock.now() + _some(STAGGER))
        while persona in self._personae:
            try:
                # Renewed, since a line that is lost on the way just falls silent.
                with suppress(TimeoutError):
                    async with clock.deadline(clock.now() + _some(RENEWAL)):
                        await self._collect(persona)
                continue
            except Setback:
                pass
            except Exception as error:  # noqa: BLE001 - this persona's alerts must go on
                self.crashed(error)
            await clock.sleep_until(clock.now() + _some(RETRY))

    async def _collect(self, persona: str) -> None:
        asked = Collect(persona=persona)
        async with Subscription(self.board, Role.MONITOR, asked, Uncollected) as changes:
            async for waiting in changes:
                if (announce := waiting.announce) and announce.persona == persona:
                    await asyncio.shield(self._delivery.owe(announce))
                    receipt = Collected(persona=persona, ids=announce.ids)
                    await request(self.board, Role.MONITOR, receipt, Done)


def _some(seconds: tuple[int, int]) -> timedelta:
    return timedelta(seconds=SystemRandom().uniform(*seconds))
