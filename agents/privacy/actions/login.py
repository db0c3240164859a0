"""Getting into the web app from another door."""

from agents.privacy.actions.declaration import Arguments, Caller, Command, action
from agents.privacy.doors.web import tickets
from agents.privacy.results import Result


@action("POST /api/login-links", Command("login", "Give a link that logs in to the web app"))
async def login_link(caller: Caller, arguments: Arguments) -> Result:
    """A link that logs the caller in to the web app. It works once, within an hour."""
    caller.require_login()
    url = await tickets.login_link(caller.agent, caller.user.name)
    return Result([url, "It logs you in once, within an hour."], {"url": url})


ACTIONS = (login_link,)
