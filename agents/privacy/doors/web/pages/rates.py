"""The exchange rates."""

from aiohttp import web

from agents.privacy.actions import comparing
from agents.privacy.doors.web.page import page
from agents.privacy.doors.web.visit import Visit


@page("GET /you/rates")
async def rates(visit: Visit) -> web.Response:
    return visit.render("rates.html", **await visit.data(comparing.rates))


@page("POST /you/rates")
async def give(visit: Visit) -> web.Response:
    await visit.run(comparing.give_rates, table=visit.form.get("table", ""))
    return visit.redirect("/you/rates", "Your rates are saved.")


@page("POST /you/rates/update")
async def fetch(visit: Visit) -> web.Response:
    await visit.run(comparing.fetch_rates)
    return visit.redirect("/you/rates", "Fetched the European Central Bank's rates.")


PAGES = (rates, give, fetch)
