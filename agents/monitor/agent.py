"""The monitor agent."""

from collections.abc import Awaitable, Callable
from datetime import datetime, timedelta
from typing import TypeVar

import sqlalchemy as sa

from agents.monitor import inbox, levels, outages, tracking, views, watches
from agents.monitor.collection import Collection
from agents.monitor.migrations import MIGRATIONS
from agents.monitor.naming import Naming
from agents.monitor.rounds import Rounds
from agents.monitor.settings import MonitorSettings
from agents.runtime.agent import Mood, SocietyAgent
from agents.runtime.context import Context
from behaviours.errors import Refused, Setback
from behaviours.outbox import Outbox
from behaviours.periodic import Periodic
from behaviours.registration import providers
from behaviours.request import request
from behaviours.subscribe import Publisher
from ontology import watching
from ontology.alerts import Announce, Collect, Collected, FetchAlerts
from ontology.content import Content, Done
from ontology.privacy_levels import SetLevel
from ontology.protocols import QUERY
from ontology.roles import Role, name_of
from ontology.shopping import Results
from ontology.sourcing import SHOP_SERVICE

C = TypeVar("C", bound=Content)
T = TypeVar("T")
DOORS = {Role.PRIVACY}


class MonitorAgent(SocietyAgent):
    job = "I keep watch on searches and products, and raise alerts."
    migrations = MIGRATIONS

    def __init__(self, context: Context, settings: MonitorSettings) -> None:
        super().__init__(context)
        self._every = timedelta(minutes=settings.every_minutes)
        self._courier: Outbox[Announce] = Outbox(
            "courier",
            Role.PRIVACY,
            pending=lambda: self.database.run(inbox.unannounced),
            acknowledged=lambda sent: self.database.run(inbox.mark_announced, sent),
        )
        self.add(self._courier)
        self._collection = Collection(self.database)
        self._rounds = self.add(Rounds(self.database, self._on_alerts))
        self.add(Periodic("tidying", timedelta(days=1), lambda: self._now(_tidy)))

    async def setup(self) -> None:
        self.serve(watching.AddWatches, self._add, DOORS)
        self.serve(watching.EditWatch, self._edit, DOORS)
        self.serve(watching.RemoveWatch, self._remove, DOORS)
        self.serve(watching.PickPrice, self._pick, DOORS)
        self.serve(SetLevel, self._set_level, DOORS)
        self.serve(watching.CheckWatches, self._check, DOORS)
        self.serve(watching.TakeNewHits, self._new_hits, DOORS)
        self._answer(
            watching.ListWatches, lambda asked: self._view(views.listed, asked, self.clock.now())
        )
        self._answer(
            watching.ListHistories,
            lambda asked: self._view(views.histories, asked, self.clock.now()),
        )
        self._answer(watching.ListAlerts, lambda asked: self._view(inbox.listed, asked))
        self._answer(FetchAlerts, lambda asked: self._view(inbox.fetched, asked))
        self.add(Publisher(Collect, self._collection.changes, DOORS))
        self.serve(Collected, self._collection.acknowledge, DOORS)

    def on_redial(self) -> None:
        self._courier.wake()

    def mood(self) -> Mood:
        return Mood(f"ready; checks: {self._rounds.checked:,}")

    def facts(self) -> dict[str, str]:
        return {"checks waiting": f"{self._rounds.queued:,}"}

    def _on_alerts(self) -> None:
        self._courier.wake()
        self._collection.wake()

    def _answer(self, kind: type[C], handler: Callable[[C], Awaitable[Content]]) -> None:
        self.serve(kind, lambda asked, _: handler(asked), DOORS, QUERY)

    async def _now(self, work: Callable[..., T], *arguments: object) -> T:
        """A transaction whose last argument is the time."""
        return await self.database.run(work, *arguments, self.clock.now())

    async def _view(self, work: Callable[..., T], *arguments: object) -> T:
        """A transaction whose last argument names the shops. Hosts do, if no directory answers."""
        try:
            services = await providers(self.board, SHOP_SERVICE)
        except Setback:
            services = {}
        return await self.database.run(work, *arguments, Naming.among(services))

    async def _add(self, asked: watching.AddWatches, sender: str) -> watching.WatchesAdded:
        def add(db: sa.Connection, now: datetime) -> watching.WatchesAdded:
            if name_of(sender) == Role.GATEWAY:
                inbox.hold_for_collection(db, asked.persona)
            return watches.add(db, asked, self._every, now)

        added = await self._now(add)
        self._rounds.wake_by(self.clock.now() + watches.FIRST_CHECK)
        return added

    async def _edit(self, asked: watching.EditWatch, sender: str) -> Done:
        await self._now(watches.edit, asked, self._every)
        self._rounds.wake()
        return Done()

    async def _remove(self, asked: watching.RemoveWatch, sender: str) -> Done:
        await self.database.run(watches.remove, asked)
        return Done()

    async def _pick(self, asked: watching.PickPrice, sender: str) -> Done:
        await self._now(watches.pick, asked)
        self._rounds.wake()
        return Done()

    async def _set_level(self, asked: SetLevel, sender: str) -> Done:
        await self.database.run(levels.set_level, asked)
        self._rounds.wake()  # what was queued at the old level is dropped, and still due
        return Done()

    async def _check(self, asked: watching.CheckWatches, sender: str) -> watching.WatchesChecked:
        until = self.clock.now() + asked.patience
        if asked.watch is not None:
            watch = await self.database.run(views.owned, asked.persona, asked.watch)
            if watch.runs_until <= self.clock.now():
                raise Refused("conflict", f"watch {asked.watch} is paused or has ended")
        before = await self.database.run(inbox.latest)
        tally = await self._rounds.check(asked.persona, asked.watch, until)
        return watching.WatchesChecked(
            checked=tally.checked,
            failed=tally.failed,
            pending=tally.pending,
            alerts=await self.database.run(inbox.count_after, asked.persona, before),
        )

    async def _new_hits(self, asked: watching.TakeNewHits, sender: str) -> Results:
        waiting = await self.database.run(views.waiting_hits, asked)
        results = await request(self.board, Role.LEARNING, waiting, Results)
        await self.database.run(views.mark_shown, waiting)
        return results


def _tidy(db: sa.Connection, now: datetime) -> None:
    inbox.forget_old(db, now)
    tracking.forget_departed(db, now)
    outages.forget_deserted(db)
