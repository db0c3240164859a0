"""The first page."""

from aiohttp import web

from agents.privacy.actions import shops
from agents.privacy.doors.web.page import Tab, page
from agents.privacy.doors.web.visit import Visit


@page("GET /", tab=Tab("Home", "home", 10))
async def home(visit: Visit) -> web.Response:
    return visit.render("home.html", shops=(await visit.data(shops.shops, limit=1000))["items"])


PAGES = (home,)
