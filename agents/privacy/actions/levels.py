"""A persona's privacy level: what shops see of it."""

from agents.privacy import levels
from agents.privacy.actions.declaration import Arguments, Caller, Command, action
from agents.privacy.results import Result
from behaviours.errors import Refused
from behaviours.request import query
from ontology.privacy_levels import NO_PRIVATE_PROXY, Level, Routes, ShowRoutes
from ontology.roles import Role


class LevelArguments(Arguments):
    level: Level


def _level(words: str) -> dict[str, str]:
    if (word := words.strip(". ").lower()) not in ("standard", "private"):
        raise Refused("invalid", 'say "privacy level private" or "privacy level standard"')
    return {"level": word}


@action("GET /api/privacy", Command("privacy", "See what shops see of this persona"))
async def privacy_level(caller: Caller, arguments: Arguments) -> Result:
    """The persona's privacy level, and what shops see at each level."""
    return await _shown(caller, await _routes(caller))


@action(
    "POST /api/privacy",
    Command("privacy level PRIVATE|STANDARD", "Choose how this persona reaches shops", _level),
)
async def set_privacy_level(caller: Caller, arguments: LevelArguments) -> Result:
    """Sets the level of the persona's searches, watches and pictures, from now on."""
    routes = await _routes(caller)
    if arguments.level == "private" and not routes.private:
        raise Refused("conflict", f"{NO_PRIVATE_PROXY}. {_seen(routes)['standard']}")
    await levels.change(caller.agent.database, caller.board, caller.persona, arguments.level)
    return await _shown(caller, routes)


async def _routes(caller: Caller) -> Routes:
    return await query(caller.board, Role.VENDOR, ShowRoutes(), Routes)


async def _shown(caller: Caller, routes: Routes) -> Result:
    level: Level = "private" if await caller.is_private() else "standard"
    seen = _seen(routes)
    return Result(
        [f"This persona is at the {level} level. {seen[level]}"],
        {"level": level, "private_available": routes.private, "shops_see": seen},
    )


def _seen(routes: Routes) -> dict[Level, str]:
    address = "a proxy's address" if routes.standard else "this server's address"
    but = ", unless the settings give the shop another route" if routes.exceptions else ""
    private = (
        "Shops see the query and the private proxy's address. "
        "No two searches or checks share a connection or a remembered answer."
    )
    return {
        "standard": f"Shops see the query and {address}{but}.",
        "private": private if routes.private else f"Nothing is fetched: {NO_PRIVATE_PROXY}.",
    }


ACTIONS = (privacy_level, set_privacy_level)
