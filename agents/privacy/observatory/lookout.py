"""Asks the agents how they are, and only when somebody looks. Between looks, nothing runs."""

import asyncio
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from agents.privacy.observatory.contents import OwnContents
from agents.privacy.observatory.traffic import Traffic
from agents.runtime import reporting
from agents.runtime.agent import SocietyAgent
from agents.runtime.sharing import SingleFlight
from behaviours.errors import Setback
from behaviours.request import query
from ontology.observing import Bookmark, Inspect, Report, Vitals
from ontology.roles import USUAL_ROLES, Role

PATIENCE = timedelta(seconds=3)
# For how long a live view trusts the report of a shop that nobody has spoken to since.
QUIET_SHOP = timedelta(seconds=10)
CORE = tuple(map(str, USUAL_ROLES))


@dataclass
class Member:
    name: str
    # The latest that it reported, which it keeps while it is down.
    vitals: Vitals | None = None
    absence: str | None = None
    bookmark: Bookmark | None = None
    asked: datetime | None = None

    @property
    def state(self) -> Literal["down", "troubled", "busy", "ready"]:
        if self.absence or self.vitals is None:
            return "down"
        if self.vitals.troubled:
            return "troubled"
        return "busy" if self.vitals.queue or self.vitals.awaiting else "ready"

    @property
    def presence(self) -> str:
        return self.absence or (self.vitals.presence if self.vitals else "not heard from yet")

    @property
    def title(self) -> str:
        return (self.vitals and self.vitals.facts.get("shop")) or self.name


class Lookout:
    def __init__(self, agent: SocietyAgent) -> None:
        self.members = {name: Member(name) for name in CORE}
        self.traffic = Traffic()
        self.contents = OwnContents(agent.board)
        self._agent = agent
        self._flights: SingleFlight[None] = SingleFlight()

    async def look_at_core(self) -> list[Member]:
        core = [self.members[name] for name in CORE]
        await self._visit(core)
        return core

    async def look(self, trusting: timedelta = timedelta(0)) -> list[Member]:
        """Everybody. A shop at rest is spared if its report is younger than `trusting`."""
        await self.look_at_core()
        stale = self._agent.clock.now() - trusting
        await self._visit(
            [
                member
                for name, member in self.members.items()
                if name not in CORE
                and (member.asked is None or member.asked <= stale or member.state == "busy")
            ]
        )
        return list(self.members.values())

    async def _visit(self, members: list[Member]) -> None:
        async def visit(member: Member) -> None:
            await self._flights.share(member.name, lambda: self._ask(member))

        await asyncio.gather(*map(visit, members))

    async def _ask(self, member: Member) -> None:
        asked = Inspect(after=member.bookmark)
        try:
            if member.name == self._agent.name:
                report = reporting.report(self._agent, asked)
            else:
                report = await query(self._agent.board, member.name, asked, Report, PATIENCE)
        except Setback as setback:
            member.absence = setback.reason.text
        else:
            self._take(member, report)
        member.asked = self._agent.clock.now()

    def _take(self, member: Member, report: Report) -> None:
        member.vitals, member.bookmark, member.absence = report.vitals, report.bookmark, None
        if member.name == Role.DIRECTORY:
            names = (*CORE, *report.members)
            self.members = {name: self.members.get(name) or Member(name) for name in names}
        self.traffic.add(report.passages, self._agent.clock.now())
        for passage in report.passages:
            for name in (passage.sender, passage.receiver):
                if name in self.members:
                    self.members[name].asked = None
