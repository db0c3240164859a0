"""The society, for the owner."""

from aiohttp import web

from agents.privacy.doors.web.page import Tab, page
from agents.privacy.doors.web.visit import Visit


@page("GET /society", "owner", Tab("Society", "society", 50))
async def society(visit: Visit) -> web.Response:
    return visit.render("society.html")


PAGES = (society,)
