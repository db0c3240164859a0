"""Conditional privacy: the owner suspends or unmasks a persona, and its user is always told."""

from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints

from agents.privacy import personae
from agents.privacy.actions.declaration import Arguments, Caller, Command, ListArguments, action
from agents.privacy.delivery.notes import Note
from agents.privacy.people import measures
from agents.privacy.people.measures import SHORT_ID, Measure, Subject
from agents.privacy.results import Result, Table
from agents.runtime.context import OWNER
from behaviours.errors import Failed, Refused, Setback
from ontology.content import Text


def _given(reason: str) -> str:
    if not reason.strip():
        raise ValueError("give one after the id; the persona's user will read it")
    return reason


class PersonaArguments(Arguments):
    id: Annotated[
        str,
        StringConstraints(to_lower=True, pattern=r"^[0-9a-fA-F]{8,64}$"),
        Field(description="A persona's id, or at least its first 8 characters."),
    ]


class ReasonArguments(PersonaArguments):
    reason: Annotated[Text, AfterValidator(_given)]


def _id_and_reason(words: str) -> dict[str, str]:
    id_, _, reason = words.partition(" ")
    return {"id": id_.rstrip(":,"), "reason": reason}


@action("GET /api/activity", Command("activity", "List other users' personae by today's searches"))
async def activity(caller: Caller, arguments: ListArguments) -> Result:
    """Personae that searched today or are suspended, by id only. For the owner."""
    caller.require_owner("see the activity of personae")
    warden = caller.agent.warden
    others = await caller.agent.database.run(personae.of_all_but, OWNER)
    counts = dict.fromkeys(warden.suspended, 0)
    counts |= {persona: count for (_, persona), count in warden.searches_today().items()}
    listed = counts.keys() & others  # a forgotten one still counts towards its user's quota
    page, cursor = arguments.page(sorted(listed, key=lambda id_: (-counts[id_], id_)))
    states = [(id_[:SHORT_ID], counts[id_], id_ in warden.suspended) for id_ in page]
    rows = [[id_, f"{count:,} today", "suspended" * barred] for id_, count, barred in states]
    items = [dict(zip(("id", "searches", "suspended"), state, strict=True)) for state in states]
    table = Table(("Persona", "Searches", "State"), rows)
    return Result(
        [table if rows else "Nobody else has searched today."], {"items": items, "next": cursor}
    )


@action(
    "POST /api/activity/{id}/suspension",
    Command("suspend ID REASON", "Stop a persona, without learning whose it is", _id_and_reason),
)
async def suspend(caller: Caller, arguments: ReasonArguments) -> Result:
    """Stops a persona's searches and pauses its watches. Its user is told. For the owner."""
    subject, warden = await _subject(caller, arguments.id), caller.agent.warden
    if subject.id not in warden.suspended:
        await warden.suspend(subject.id)
        await _tell(caller, subject, "suspended", arguments.reason)
    try:
        await warden.halt_watches(subject.id)
    except Setback as setback:
        why = f"it is suspended, but its watches still run: {setback.reason.text}; try again"
        raise Failed(setback.reason.code, why) from None
    return Result(["Suspended, with its watches paused. Its user is told."], {"suspended": True})


@action(
    "DELETE /api/activity/{id}/suspension",
    Command("reinstate ID", "End a suspension", lambda words: {"id": words}),
)
async def reinstate(caller: Caller, arguments: PersonaArguments) -> Result:
    """Ends a suspension, and resumes the watches that it paused. For the owner."""
    subject = await _subject(caller, arguments.id)
    if subject.id not in caller.agent.warden.suspended:
        raise Refused("conflict", "that persona is not suspended")
    await caller.agent.warden.reinstate(subject.user, subject.id)
    await _tell(caller, subject, "reinstated", "")
    return Result(["Reinstated, with its watches. Its user is told."], {"suspended": False})


@action(
    "POST /api/activity/{id}/unmasking",
    Command("unmask ID REASON", "Learn whose a persona is. That user is told", _id_and_reason),
)
async def unmask(caller: Caller, arguments: ReasonArguments) -> Result:
    """Names a persona's user, once that is on the user's record. For the owner."""
    subject = await _subject(caller, arguments.id)
    await _tell(caller, subject, "unmasked", arguments.reason)
    said = f"That persona belongs to {subject.user}, who is told that you asked, and why."
    return Result([said], {"user": subject.user})


async def _subject(caller: Caller, id_: str) -> Subject:
    caller.require_owner("suspend or unmask personae")
    return await caller.agent.database.run(measures.subject, id_)


async def _tell(caller: Caller, subject: Subject, kind: measures.Kind, reason: str) -> None:
    agent = caller.agent
    measure = Measure(subject.name, kind, reason, agent.clock.now())
    await agent.database.run(measures.record, subject.user, measure)
    agent.log.info("the owner %s the persona %s", kind, subject.id[:SHORT_ID])
    await agent.delivery.notify(subject.user, Note(f"A persona was {kind}", str(measure)))


ACTIONS = (activity, suspend, reinstate, unmask)
