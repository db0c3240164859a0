"""Renaming, retiring, exporting and forgetting."""

import re
from collections.abc import Sequence
from typing import Any

from pydantic import Field

from agents.privacy import personae
from agents.privacy.actions.declaration import Arguments, Caller, Command, action
from agents.privacy.actions.personae import Name, NameArguments
from agents.privacy.lifecycle import export, forgetting, retiring
from agents.privacy.results import Result, Table
from agents.privacy.wording import counted
from behaviours.errors import Refused
from ontology.personae import KEEPERS


class RenameArguments(NameArguments):
    to: Name


class ConfirmedArguments(Arguments):
    confirm: bool = Field(False, description="It cannot be undone, so it is refused without this.")


class ForgetArguments(NameArguments, ConfirmedArguments):
    pass


def _renaming(words: str) -> dict[str, str]:
    if not (said := re.fullmatch(r'(?i)("[^"]+"|.+?) to (.+)', words)):
        raise Refused("invalid", "say both names, as in: rename persona work to office")
    return {"name": said[1], "to": said[2]}


def _naming(words: str) -> dict[str, str]:
    return {"name": words}


def _forgetting(words: str) -> dict[str, Any]:
    name, _, answer = words.partition(",")  # no name has a comma
    return {"name": name} | _confirming(answer)


def _confirming(words: str) -> dict[str, bool]:
    return {"confirm": words.strip(" ,.!").lower() == "yes"}


@action(
    "POST /api/personae/rename",
    Command("rename persona NAME TO NEW", "Give a persona another name", _renaming),
)
async def rename_persona(caller: Caller, arguments: RenameArguments) -> Result:
    """Changes a persona's name, which no other agent knows."""
    await caller.agent.database.run(personae.rename, caller.user.name, arguments.name, arguments.to)
    return Result([f'"{arguments.name}" is now "{arguments.to}".'], {"name": arguments.to})


@action(
    "POST /api/personae/retire",
    Command("retire persona NAME", "Stop using a persona, but keep what it learned", _naming),
)
async def retire_persona(caller: Caller, arguments: NameArguments) -> Result:
    """Pauses its watches and ends its sharing. It can still be read, exported and revived."""
    paused = await retiring.retire(caller.agent, caller.user.name, await _id(caller, arguments))
    watches = f" Watches paused: {paused}." if paused else ""
    said = f'"{arguments.name}" is retired.{watches}{await _now_as(caller)}'
    return Result([said], {"name": arguments.name, "paused": paused})


@action(
    "POST /api/personae/revive",
    Command("revive persona NAME", "Bring a retired persona back", _naming),
)
async def revive_persona(caller: Caller, arguments: NameArguments) -> Result:
    """Ends a retirement. Its watches stay paused until they are resumed."""
    await caller.agent.database.run(personae.revive, caller.user.name, await _id(caller, arguments))
    return Result([f'"{arguments.name}" is back, watches still paused.'], {"name": arguments.name})


@action(
    "POST /api/personae/forget",
    Command("forget persona NAME", "Erase a persona from every agent, for good", _forgetting),
)
async def forget_persona(caller: Caller, arguments: ForgetArguments) -> Result:
    """Erases a persona everywhere. `waiting` names the agents that have yet to confirm."""
    persona, name = await _id(caller, arguments), arguments.name
    if not arguments.confirm:
        what = f'the taste, searches, watches and alerts of "{name}"'
        raise _unconfirmed(caller, what, f"forget persona {name}")
    waiting = await forgetting.forget_persona(caller.agent, caller.user.name, persona)
    return await _forgotten(caller, f'"{name}" is', waiting)


@action(
    "POST /api/me/forget",
    Command("forget me", "Erase all your personae and channels, for good", _confirming),
)
async def forget_me(caller: Caller, arguments: ConfirmedArguments) -> Result:
    """Erases all of the user's personae and channels. The login stays, with an empty persona."""
    if not arguments.confirm:
        raise _unconfirmed(caller, "all your personae, watches, alerts and channels", "forget me")
    waiting = await forgetting.forget_all_but_login(caller.agent, caller.user.name)
    return await _forgotten(caller, "All your personae and channels are", waiting)


@action("GET /api/me/export", Command("export me", "Get all that every agent holds about you"))
async def export_me(caller: Caller, arguments: Arguments) -> Result:
    """One JSON document from every agent, for all personae, or only for the one that is named."""
    agent, user = caller.agent, caller.user.name
    names = await agent.database.run(personae.names_of, user)
    if arguments.persona:
        names = {caller.persona: names[caller.persona]}
    door = await agent.database.run(export.at_the_door, user)
    whole = await export.document(agent.board, door, names, agent.clock.now())
    rows = [
        [name, *(_amount(role, tables) for role, tables in of.items())]
        for name, of in whole["personae"].items()
    ]
    where = f"Download the document at {agent.web_address.rstrip('/')}/you/personae/export"
    return Result([Table(("Persona", *KEEPERS), rows), where], whole)


def _amount(role: str, tables: export.Tables) -> str:
    return f"{role}: {counted(sum(map(len, tables.values())), 'row')}"


async def _id(caller: Caller, arguments: NameArguments) -> str:
    return await caller.agent.database.run(personae.named, caller.user.name, arguments.name)


def _unconfirmed(caller: Caller, what: str, command: str) -> Refused:
    how = 'send "confirm": true' if caller.door == "api" else f'say "{command}, yes"'
    return Refused("conflict", f"this erases {what}, for good. To go on, {how}")


async def _forgotten(caller: Caller, subject: str, waiting: Sequence[str]) -> Result:
    said = f"{subject} erased from every agent."
    if waiting:
        said = f"{subject} erased here. I keep asking until these confirm: {', '.join(waiting)}."
    return Result([said + await _now_as(caller)], {"waiting": waiting})


async def _now_as(caller: Caller) -> str:
    persona, name = await caller.agent.database.run(personae.current, caller.user.name)
    return "" if persona == caller.user.persona else f' You now shop as "{name}".'


ACTIONS = (rename_persona, retire_persona, revive_persona, forget_persona, forget_me, export_me)
