"""The owner's dealings with users: inviting and removing them, and their quotas."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from agents.privacy.actions.declaration import Arguments, Caller, Command, ListArguments, action
from agents.privacy.people import quotas, store
from agents.privacy.results import Result, Table
from agents.runtime.context import OWNER
from behaviours.errors import Refused
from ontology.content import Text
from ontology.roles import Role, vendor_name

Most = Annotated[int, Field(ge=0, le=10**9)]


def _user_name(given: str) -> str:
    name = given.strip('". ').lower()
    if not re.fullmatch(r"[a-z][a-z0-9-]{0,29}", name):
        raise ValueError("give up to 30 letters from a to z, digits and hyphens, as in: ann")
    if name in (OWNER, "shopfolk", *Role) or name.startswith(vendor_name("")):
        raise ValueError(f'"{name}" is the name of the owner or of an agent')
    return name


class UserArguments(Arguments):
    name: Annotated[Text, AfterValidator(_user_name)]


class RemoveArguments(UserArguments):
    confirm: bool = Field(True, description="With false, only says what would be lost.")


class QuotaArguments(UserArguments):
    searches: Most | None = Field(None, description="In a day, by UTC.")
    watches: Most | None = None
    personae: Most | None = None
    channels: Most | None = None


@action(
    "POST /api/invitations",
    Command("invite NAME", "Give a link by which somebody joins", lambda words: {"name": words}),
)
async def invite(caller: Caller, arguments: UserArguments) -> Result:
    """An invitation that works once, within a week. For the owner."""
    caller.require_owner("invite people")
    now = caller.agent.clock.now()
    code = await caller.agent.database.run(store.invite, arguments.name, now)
    url = f"{caller.agent.web_address}/join/{code}"
    said = f"Give this link to {arguments.name} only. It works once, within a week."
    data = {"name": arguments.name, "url": url, "expires": now + store.INVITATION_LIFETIME}
    return Result([said, url], data)


@action("GET /api/users", Command("users", "List users and open invitations"))
async def users(caller: Caller, arguments: ListArguments) -> Result:
    """Users with their quotas, but not their usage, which would give personae away."""
    caller.require_owner("list users")
    agent = caller.agent
    invited = await agent.database.run(store.invited, agent.clock.now())
    names, cursor = arguments.page([*sorted(agent.roll.by_name.keys() - {OWNER}), *invited])
    items, rows = [], []
    for name in names:
        until = invited.get(name)
        limits = {} if until else await agent.database.run(quotas.of, name)
        items.append({"name": name, "invited_until": until, "quotas": limits})
        rows.append([name, f"invited until {until:%Y-%m-%d}" if until else _worded(limits)])
    shown = Table(("User", "State"), rows) if rows else 'It is only you. Say "invite NAME".'
    return Result([shown], {"items": items, "next": cursor})


def _removal(words: str) -> dict[str, Any]:
    name, sure, rest = words.lower().partition(" for good")
    return {"name": name + rest, "confirm": bool(sure)}


@action(
    "DELETE /api/users/{name}",
    Command("remove user NAME", "Remove a user, or withdraw an invitation", _removal),
)
async def remove_user(caller: Caller, arguments: RemoveArguments) -> Result:
    """Ends a user's tokens, sessions and chat account, and erases their data. For the owner."""
    caller.require_owner("remove users")
    name = arguments.name
    if await caller.agent.database.run(store.uninvite, name):
        return Result([f"The invitation of {name} no longer works."], {"removed": True})
    _require_user(caller, name)
    if not arguments.confirm:
        warning = f'That erases all that {name} has here. Say "remove user {name} for good".'
        return Result([warning], {"removed": False})
    left, waiting = await caller.agent.household.remove(name)
    note = [f"I no longer answer {left}, but you must delete it on the chat server."] * bool(left)
    if waiting:
        note.append(f"I will keep asking these agents to forget: {', '.join(waiting)}.")
    data = {"removed": True, "account_left": left, "waiting_for": waiting}
    return Result([f"Removed {name}.", *note], data)


def _quota(words: str) -> dict[str, Any]:
    match words.lower().replace(",", "").split():
        case [name, kind, most] | [name, most, kind] if kind in quotas.DEFAULTS:
            return {"name": name, kind: most}
    kinds = ", ".join(quotas.DEFAULTS)
    raise Refused("invalid", f"say it as in: quota ann watches 100. There are {kinds}")


@action(
    "PATCH /api/users/{name}/quotas",
    Command("quota NAME KIND N", "Change a user's quota: quota ann watches 100", _quota),
)
async def set_quotas(caller: Caller, arguments: QuotaArguments) -> Result:
    """Changes the quotas that are given. What a user has already stays. For the owner."""
    caller.require_owner("set quotas")
    _require_user(caller, arguments.name)
    given = {kind: getattr(arguments, kind) for kind in quotas.DEFAULTS}
    changes = {kind: most for kind, most in given.items() if most is not None}
    limits = await caller.agent.database.run(quotas.change, arguments.name, changes)
    return Result([f"{arguments.name} may have {_worded(limits)}."], {"quotas": limits})


def _require_user(caller: Caller, name: str) -> None:
    if name not in caller.agent.roll.by_name:
        raise Refused("not-found", f'there is no user named {name}; "users" lists them')


def _worded(limits: dict[quotas.Kind, int]) -> str:
    return ", ".join(quotas.worded(kind, most) for kind, most in limits.items())


ACTIONS = (invite, users, remove_user, set_quotas)
