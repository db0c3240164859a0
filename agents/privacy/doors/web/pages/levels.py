"""The persona's privacy level."""

from aiohttp import web

from agents.privacy.actions import levels
from agents.privacy.doors.web.page import page
from agents.privacy.doors.web.visit import Visit


@page("GET /you/privacy")
async def privacy(visit: Visit) -> web.Response:
    return visit.render("levels.html", **await visit.data(levels.privacy_level))


@page("POST /you/privacy")
async def choose(visit: Visit) -> web.Response:
    chosen = await visit.data(levels.set_privacy_level, **visit.filled("level"))
    return visit.redirect("/you/privacy", f"This persona is now at the {chosen['level']} level.")


PAGES = (privacy, choose)
