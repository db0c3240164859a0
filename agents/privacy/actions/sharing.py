"""Learning together: opting in and out, and what similar personae liked."""

from agents.privacy import personae
from agents.privacy.actions.declaration import Arguments, Caller, Command, action
from agents.privacy.results import Result
from behaviours.errors import Refused
from behaviours.request import query, request
from ontology.catalogue import ShareLogs
from ontology.content import Done
from ontology.navigation import NavigationProfile, SetNavigation
from ontology.roles import Role
from ontology.taste import Profile, Share, Suggest, Suggestions

_ON = (
    "This persona now learns together with others who opted in. What it browses, buys and "
    'removes helps them, once five or more take part. "share off" takes its part out again.'
)
_OFF = "This persona learns alone, and has no part in what others learn."
_NONE = "No suggestions yet. Each needs five personae with a taste like yours who liked it."


class ShareArguments(Arguments):
    on: bool


def _on_or_off(words: str) -> dict[str, bool]:
    if (word := words.strip(". ").lower()) not in ("on", "off"):
        raise Refused("invalid", 'say "share on" or "share off"')
    return {"on": word == "on"}


@action(
    "POST /api/profile/sharing",
    Command("share ON|OFF", "Learn together with other people's personae, or alone", _on_or_off),
)
async def share(caller: Caller, arguments: ShareArguments) -> Result:
    """Opts the persona in to learning together, or out. One persona of a user may be in."""
    run, user = caller.agent.database.run, caller.user.name
    # The place is taken before the learning agent hears, and freed after, so no failure lets two
    # personae in. A second is refused, not swapped in: that would show whose successor it is.
    if arguments.on:
        await run(personae.claim, user, caller.persona)
    _, claims = await run(personae.contributor, user)
    asked = Share(persona=caller.persona, on=arguments.on)
    profile = await request(caller.board, Role.LEARNING, asked, Profile)
    logs = ShareLogs(persona=caller.persona, sharing=arguments.on)
    await request(caller.board, Role.CATALOGUE, logs, Done)
    presses = SetNavigation(persona=caller.persona, sharing=arguments.on)
    await request(caller.board, Role.NAVIGATION, presses, NavigationProfile)
    if not arguments.on:
        await run(personae.release, caller.persona, claims)
    return Result([_ON if arguments.on else _OFF], profile.model_dump())


@action(
    "GET /api/suggestions",
    Command("suggestions", "See what personae with a similar taste liked", aliases=("suggest",)),
)
async def suggestions(caller: Caller, arguments: Arguments) -> Result:
    """Up to ten offers, each opened or bought by at least five similar personae."""
    found = await query(caller.board, Role.LEARNING, Suggest(persona=caller.persona), Suggestions)
    lines = [f"- {item.title} at {item.shop}: {item.url}" for item in found.items]
    blocks = ["Personae with a taste like yours liked:", *lines] if lines else [_NONE]
    return Result(blocks, found.model_dump() | {"next": None})


ACTIONS = (share, suggestions)
