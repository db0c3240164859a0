"""The society, for the owner: a live map, and panels that the page's script keeps fresh."""

import asyncio
from collections.abc import Mapping
from typing import Any

from aiohttp import web
from pydantic_core import to_json

from agents.privacy.actions import searching
from agents.privacy.actions import society as actions
from agents.privacy.actions.declaration import Action
from agents.privacy.doors.web.page import Tab, page
from agents.privacy.doors.web.templating import TEMPLATES
from agents.privacy.doors.web.visit import Visit
from behaviours.errors import Refused

MAX_LISTED = 20


@page("GET /society", "owner", Tab("Society", "society", 50))
async def society(visit: Visit) -> web.Response:
    return visit.render("society.html", **await _view(visit))


@page("GET /society/live", "owner")
async def live(visit: Visit) -> web.Response:
    view = await _view(visit)
    panels = {
        name: TEMPLATES.get_template(f"society/{name}.html").render(view)
        for name in ("summary", "side", "trace")
    }
    body = to_json({"map": view["map"], "panels": panels})
    return web.Response(body=body, content_type="application/json")


@page("POST /society/search", "owner")
async def search(visit: Visit) -> web.Response:
    await visit.run(searching.search, **visit.filled("query"))
    return visit.redirect("/society")


async def _view(visit: Visit) -> dict[str, Any]:
    asked = visit.request.query
    chosen = {key: asked[key] for key in ("agent", "trace", "reveal", "routine") if asked.get(key)}
    # At once, so that they share one round of questions to the agents.
    overview, listed, trace, agent = await asyncio.gather(
        _found(visit, actions.society, after=asked.get("after")),
        _found(
            visit,
            actions.society_conversations,
            agent=chosen.get("agent"),
            routine="routine" in chosen,
            limit=MAX_LISTED,
        ),
        _found(
            visit,
            actions.society_trace,
            id=chosen.get("trace", "latest"),
            reveal="reveal" in chosen,
            shops=asked.get("shops", 6),
        ),
        _found(visit, actions.society_agent, name=chosen.get("agent", "privacy")),
    )
    here = visit.request.rel_url.with_path("/society")
    return {
        "map": overview,
        "titles": {one["name"]: one["title"] for one in overview["agents"]},
        "conversations": listed.get("items", ()),
        "trace": trace,
        "agent": agent if "agent" in chosen else None,
        "chosen": chosen,
        "readable": lambda content: to_json(content, indent=2).decode(),
        "link": lambda **to: here.with_query({k: v for k, v in (chosen | to).items() if v}),
    }


async def _found(visit: Visit, action: Action[Any], **given: object) -> Mapping[str, Any]:
    """Empty if it is gone: agents leave and conversations expire while the page is open."""
    try:
        return (await visit.run(action, **given)).data
    except Refused as refusal:
        if refusal.reason.code != "not-found":
            raise
        return {}


PAGES = (society, live, search)
