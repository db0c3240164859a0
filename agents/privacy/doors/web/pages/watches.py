"""Watches, with their price charts and their questions."""

from collections.abc import Mapping
from datetime import datetime
from decimal import Decimal
from typing import Any

from aiohttp import web

from agents.privacy.actions.watches import findings, keeping
from agents.privacy.doors.web.chart import Chart, lay_out
from agents.privacy.doors.web.page import Tab, page
from agents.privacy.doors.web.pages.alerts import unread
from agents.privacy.doors.web.visit import Notice, Visit
from agents.privacy.watch_words import read_watch
from agents.privacy.wording import counted
from ontology.watching import PricePoint

AT_A_TIME = 30
CHARTS_AT_A_TIME = 10
_TERMS = ("title", "below", "drop_percent", "lowest_in", "every", "until")


@page("GET /watches", tab=Tab("Watches", "watch", 20))
async def listed(visit: Visit) -> web.Response:
    asked = {"cursor": visit.request.query.get("after"), **visit.filled("containing")}
    found = await visit.data(keeping.list_watches, limit=AT_A_TIME, **asked)
    news = {alert["watch"]: alert for alert in await unread(visit)}
    return visit.render("watches.html", watches=found["items"], next=found["next"], news=news)


# A form's body, since the words may be a query's.
find = page("POST /watches/find")(listed.handler)


@page("POST /watches")
async def add(visit: Visit) -> web.Response:
    subject = visit.filled("query") or read_watch(visit.form.get("what", ""))
    watch = await visit.data(keeping.add_watch, **subject | visit.filled(*_TERMS))
    return visit.redirect(f"/watches/{watch['id']}")


@page("POST /searches/{search}/watch")
async def add_from_list(visit: Visit) -> web.Response:
    given = {**visit.filled("hit"), **visit.request.match_info}
    watch = await visit.data(keeping.add_watch, **given)
    return visit.back(Notice("Watching its price.", link=f"/watches/{watch['id']}"))


@page(r"GET /watches/{watch:\d+}")
async def one(visit: Visit) -> web.Response:
    watch = await visit.data(keeping.show_watch, **visit.request.match_info)
    cursor = visit.request.query.get("after")
    found = await visit.data(findings.price_history, watch=watch["id"], cursor=cursor)
    # A search gathers auctions that are long over, and they would bury the rest.
    current = [one for one in found["items"] if not (watch["wish"] and _is_over(one, visit.now))]
    shown, later = current[:CHARTS_AT_A_TIME], current[CHARTS_AT_A_TIME:]
    histories = [(history, _chart(visit, watch, history)) for history in shown]
    onward = shown[-1]["id"] if later else found["next"]
    return visit.render("watch.html", watch=watch, histories=histories, next=onward)


@page(r"POST /watches/{watch:\d+}")
async def edit(visit: Visit) -> web.Response:
    # A term that was left alone is not sent back, since its display may have rounded it.
    terms = visit.edited(*_TERMS, "paused").items()
    changes = {name: new for name, new in terms if (new or "") != visit.form.get(f"old_{name}")}
    if "below" in changes:
        changes["currency"] = None  # the field names it, if there is one
    await visit.run(keeping.edit_watch, **visit.request.match_info, **changes)
    return visit.back(None if "paused" in changes else "Saved.")


@page("POST /watches/{watch}/price")
async def pick(visit: Visit) -> web.Response:
    await visit.run(keeping.pick_price, **visit.request.match_info, **visit.filled("candidate"))
    return visit.back("Thank you. This shop's prices will be read from there.")


@page("POST /watches/{watch}/new")
async def new_hits(visit: Visit) -> web.Response:
    found = await visit.data(findings.new_hits, **visit.request.match_info)
    return visit.redirect(f"/searches/{found['id']}", "These are new since you last looked.")


@page("POST /watches/{watch}/remove")
async def remove(visit: Visit) -> web.Response:
    await visit.run(keeping.remove_watch, **visit.request.match_info)
    return visit.redirect("/watches", "Removed the watch. Its alerts stay.")


@page("POST /checks")
async def check(visit: Visit) -> web.Response:
    done = await visit.data(keeping.check_watches, **visit.filled("watch"))
    said = [f"Checked {counted(done['checked'], 'page')}: {counted(done['alerts'], 'alert')}."]
    said += [f"{done['failed']:,} could not be read."] * bool(done["failed"])
    said += [f"Still checking {done['pending']:,}."] * bool(done["pending"])
    return visit.back(" ".join(said))


def _is_over(history: Mapping[str, Any], now: datetime) -> bool:
    ends_at = history["offer"]["ends_at"]
    return ends_at is not None and datetime.fromisoformat(ends_at) <= now


def _chart(visit: Visit, watch: Mapping[str, Any], history: Mapping[str, Any]) -> Chart | None:
    applies = watch["below"] and watch["currency"] in (None, history["offer"]["currency"])
    points = [PricePoint.model_validate(point) for point in history["points"]]
    return lay_out(points, visit.now, Decimal(watch["below"]) if applies else None)


PAGES = (listed, find, add, add_from_list, one, edit, pick, new_hits, remove, check)
