"""The inbox."""

from collections.abc import Mapping
from typing import Any

from aiohttp import web

from agents.privacy.actions.watches import findings
from agents.privacy.doors.web import store
from agents.privacy.doors.web.page import Tab, page
from agents.privacy.doors.web.visit import Visit

AT_A_TIME = 50


@page("GET /alerts", tab=Tab("Alerts", "bell", 30))
async def inbox(visit: Visit) -> web.Response:
    before = visit.request.query.get("before")
    found = await visit.data(findings.list_alerts, latest=True, before=before, limit=AT_A_TIME + 1)
    alerts = found["items"][::-1][:AT_A_TIME]
    database, persona = visit.agent.database, visit.caller.persona
    read_to = await database.run(store.read_to, persona)
    if alerts:
        await database.run(store.mark_read, persona, alerts[0]["id"])
    older = len(found["items"]) > AT_A_TIME and alerts[-1]["id"]
    return visit.render("alerts.html", alerts=alerts, read_to=read_to, older=older)


@page("GET /alerts/unread")
async def count(visit: Visit) -> web.Response:
    number = len(await unread(visit))
    return web.Response(text=f"{number}+" if number == AT_A_TIME else str(number or ""))


async def unread(visit: Visit) -> list[Mapping[str, Any]]:
    """The latest of the alerts that have come since the inbox was last opened, oldest first."""
    read_to = await visit.agent.database.run(store.read_to, visit.caller.persona)
    latest = await visit.data(findings.list_alerts, latest=True, limit=AT_A_TIME)
    return [alert for alert in latest["items"] if alert["id"] > read_to]


PAGES = (inbox, count)
