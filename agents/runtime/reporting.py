"""An agent's answer to `Inspect`."""

from typing import TYPE_CHECKING

from behaviours.responder import Responder
from ontology.observing import Activity, Inspect, Report, Vitals
from ontology.protocols import SUBSCRIBE

if TYPE_CHECKING:
    from agents.runtime.agent import SocietyAgent


def report(agent: "SocietyAgent", asked: Inspect) -> Report:
    journal = agent.board.journal
    return Report(
        vitals=_vitals(agent),
        passages=journal.since(asked.after, agent.clock.now()),
        bookmark=journal.bookmark,
        members=agent.members(),
    )


def _vitals(agent: "SocietyAgent") -> Vitals:
    mood = agent.mood()
    opened_here = [
        conversation.initiator
        for conversation in agent.board.conversations.values()
        if conversation.on_record and conversation.protocol is not SUBSCRIBE
    ]
    return Vitals(
        job=agent.job,
        presence=mood.text,
        troubled=mood.troubled,
        started=agent.started,
        facts=agent.facts(),
        behaviours=tuple(
            Activity(name=one.name, state=one.describe(), runs=one.runs, crashes=one.crashes)
            for one in agent.behaviours
            if not (isinstance(one, Responder) and one.kind is Inspect)
        ),
        queue=opened_here.count(False),
        awaiting=opened_here.count(True),
        received=agent.received,
        sent=agent.sent,
        last_crash=agent.last_crash,
    )
