"""One channel's pushes. Each channel has a behaviour of its own, so a dead one delays no other."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Protocol

from agents.privacy.delivery import ledger
from agents.privacy.delivery.jobs import Outcome
from agents.privacy.delivery.ledger import Backlog, Batch, Channel
from agents.privacy.delivery.notes import Note
from agents.privacy.delivery.schedule import FIRST_RETRY, Hold, retry_pause
from agents.privacy.delivery.wording import note_for
from agents.runtime.database import Database
from behaviours.errors import Setback
from behaviours.periodic import Periodic
from behaviours.request import query
from ontology.alerts import Alert, Alerts, FetchAlerts
from ontology.roles import Role

LARGEST_BATCH = 250
SMALLEST_BATCH = 10


class Outlet(Protocol):
    def closed(self) -> str | None:
        """Why there is no point in trying now."""

    async def send(self, notes: Sequence[Note]) -> Outcome:
        """One message, with as many of the notes as fit."""


@dataclass(frozen=True)
class Trouble:
    why: str
    since: datetime
    retry_at: datetime


class Lane(Periodic):
    def __init__(self, channel: Channel, outlet: Outlet, database: Database) -> None:
        super().__init__(f"delivery to channel {channel.id}", timedelta(minutes=1), self._work)
        self.channel = channel
        self.outlet = outlet
        # In memory only, so that a restart tries again at once.
        self.trouble: Trouble | None = None
        self._database = database
        self._batch_size = LARGEST_BATCH

    def describe(self) -> str:
        return "failing" if self.trouble else "running"

    def hurry(self, within: timedelta = FIRST_RETRY) -> None:
        """There is news. Even a channel that has long been failing is soon tried again."""
        if trouble := self.trouble:
            retry_at = min(trouble.retry_at, self.board.clock.now() + within)
            self.trouble = Trouble(trouble.why, trouble.since, retry_at)
        self.wake()

    async def backlog(self) -> Backlog:
        return await self._database.run(ledger.backlog, self.channel, self.board.clock.now())

    def hold(self, backlog: Backlog, now: datetime) -> Hold | None:
        if backlog.oldest is None:
            return None
        if closed := self.outlet.closed():
            return Hold(closed)
        if not backlog.urgent and (hold := backlog.held(now)):
            return hold
        if self.trouble and self.trouble.retry_at > now:
            return Hold("a retry", self.trouble.retry_at)
        return None

    async def sweep(self, before: datetime) -> None:
        """A channel that never opens is owed no more than the monitor itself keeps."""
        old = await self._database.run(ledger.owed_since, self.channel, before, LARGEST_BATCH)
        for batch in old:
            await self._fetch(batch)

    async def _work(self) -> datetime:
        now = self.board.clock.now()
        backlog = await self._database.run(ledger.backlog, self.channel, now)
        hold = self.hold(backlog, now)
        if hold or not backlog.waiting:
            return (hold and hold.until) or now + timedelta(days=1)
        size = self._batch_size
        batch = await self._database.run(ledger.next_batch, self.channel, backlog, now, size)
        try:
            alerts = await self._fetch(batch)
        except Setback as setback:
            self._fail(f"the monitor did not hand over the alerts: {setback.reason.text}")
            self.hurry()
            return now
        if alerts:
            await self._push(batch.persona, alerts, backlog)
        return now

    async def _fetch(self, batch: Batch) -> list[Alert]:
        asked = FetchAlerts(persona=batch.persona, ids=batch.alerts)
        answer = await query(self.board, Role.MONITOR, asked, Alerts)
        found = {alert.id: alert for alert in answer.alerts}
        if gone := tuple(alert for alert in batch.alerts if alert not in found):
            await self._database.run(ledger.write_off, self.channel, Batch(batch.persona, gone))
        return [found[alert] for alert in batch.alerts if alert in found]

    async def _push(self, persona: str, alerts: Sequence[Alert], backlog: Backlog) -> None:
        outcome = await self.outlet.send([note_for(alert) for alert in alerts])
        tried = Batch(persona, tuple(alert.id for alert in alerts[: outcome.notes]))
        # A service with short messages is not worth a large fetch for each.
        full = 0 < outcome.notes < len(alerts)
        wanted = 2 * (outcome.notes if full else self._batch_size)
        self._batch_size = min(max(wanted, SMALLEST_BATCH), LARGEST_BATCH)
        if outcome.trouble is None:
            day = backlog.schedule.day(self.board.clock.now())
            await self._database.run(ledger.record_push, self.channel, tried, day)
            self.trouble = None
            return
        if outcome.rejected:
            await self._database.run(ledger.record_rejection, self.channel, tried)
        self._fail(outcome.trouble)

    def _fail(self, why: str) -> None:
        now = self.board.clock.now()
        since = self.trouble.since if self.trouble else now
        self.trouble = Trouble(why, since, now + retry_pause(now - since))
