"""Shopping as several personae, each with a taste, lists and watches of its own."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from agents.privacy import personae
from agents.privacy.actions.declaration import Arguments, Caller, Command, ListArguments, action
from agents.privacy.results import Result, Table
from ontology.content import Text


def _sayable(given: str) -> str:
    name = given.strip('". ').lower()
    if not re.fullmatch(r"\w[\w '-]{0,39}", name):
        raise ValueError("give up to 40 letters, digits, spaces and hyphens, as in: work")
    if re.match(r"new\b", name, re.ASCII):
        raise ValueError('it cannot start with the word "new", which makes a persona')
    return name


Name = Annotated[Text, AfterValidator(_sayable)]


class NameArguments(Arguments):
    name: Name


class NewArguments(NameArguments):
    switch: bool = Field(False, description="Whether it becomes the current persona.")


@action("GET /api/personae", Command("personae", "List your personae", aliases=("personas",)))
async def list_personae(caller: Caller, arguments: ListArguments) -> Result:
    """The user's personae, with the current, the sharing and the retired ones marked."""
    run, user = caller.agent.database.run, caller.user
    sharing, _ = await run(personae.contributor, user.name)
    known = list((await run(personae.names_of, user.name)).items())
    page, cursor = arguments.page(known)
    active = await run(personae.active, user.name)
    marks = {
        name: {
            "current": id_ == user.persona,
            "sharing": id_ == sharing,
            "retired": id_ not in active,
        }
        for id_, name in page
    }
    items = [{"name": name, **marked} for name, marked in marks.items()]
    rows = [[name, *(mark * on for mark, on in marked.items())] for name, marked in marks.items()]
    table = Table(("Persona", "Current", "Sharing", "Retired"), rows)
    return Result([table], {"items": items, "next": cursor})


@action(
    "POST /api/personae",
    Command(
        "persona new NAME",
        "Start a persona with a taste of its own, and switch to it",
        lambda words: {"name": words, "switch": True},
    ),
)
async def new_persona(caller: Caller, arguments: NewArguments) -> Result:
    """Makes a persona. No other agent is told whose it is, or its name."""
    await caller.agent.database.run(personae.create, caller.user.name, arguments.name)
    if arguments.switch:
        return await switch_persona.handler(caller, arguments)
    return Result([f'Made the persona "{arguments.name}".'], {"name": arguments.name})


@action(
    "POST /api/personae/current",
    Command("persona NAME", "Switch to a persona", lambda words: {"name": words}),
)
async def switch_persona(caller: Caller, arguments: NameArguments) -> Result:
    """Makes a persona the current one, at every door."""
    await caller.agent.database.run(personae.switch, caller.user.name, arguments.name)
    await caller.agent.reload_users()
    return Result([f'You now shop as "{arguments.name}".'], {"name": arguments.name})


ACTIONS = (list_personae, new_persona, switch_persona)
