"""The address of a persona's feed of alerts."""

from agents.privacy.actions.declaration import Arguments, Caller, Command, action
from agents.privacy.observatory import store
from agents.privacy.results import Result


@action("GET /api/feed", Command("feed", "Give the address of your alerts, for a feed reader"))
async def feed(caller: Caller, arguments: Arguments) -> Result:
    """The address of the persona's Atom feed. The secret in it can only read these alerts."""
    secret = await caller.agent.database.run(store.feed_secret, caller.persona)
    url = f"{caller.agent.web_address}/feed/{secret}.atom"
    warning = 'Whoever has this address can read your alerts. "revoke feed" ends that.'
    return Result([url, warning], {"url": url})


@action("DELETE /api/feed", Command("revoke feed", "Make that address useless"))
async def revoke_feed(caller: Caller, arguments: Arguments) -> Result:
    """Ends the address of the persona's feed. The next one asked for is new."""
    revoked = await caller.agent.database.run(store.revoke_feed, caller.persona)
    said = (
        'That address no longer works. "feed" gives a new one.' if revoked else "You have no feed."
    )
    return Result([said], {"revoked": revoked})


ACTIONS = (feed, revoke_feed)
