"""The first page: the persona, what it has taught, and its watches, those with news first."""

import asyncio
from collections.abc import Mapping
from typing import Any

from aiohttp import web

from agents.privacy import store
from agents.privacy.actions import shops, taste
from agents.privacy.actions.declaration import Action
from agents.privacy.actions.watches import keeping
from agents.privacy.doors.web.page import Tab, page
from agents.privacy.doors.web.pages.alerts import unread
from agents.privacy.doors.web.visit import Visit
from behaviours.errors import Setback

WATCHES_SHOWN = 5


@page("GET /", tab=Tab("Home", "home", 10))
async def home(visit: Visit) -> web.Response:
    persona, known, profile, (watches, news) = await asyncio.gather(
        visit.agent.database.run(store.persona_name, visit.caller.persona),
        _if_there(visit, shops.shops, limit=1),
        _if_there(visit, taste.profile),
        _watches(visit),
    )
    first_run = known is not None and not known["items"]
    return visit.render(
        "home.html",
        persona=persona,
        first_run=first_run,
        profile=profile,
        watches=watches,
        news=news,
    )


async def _watches(visit: Visit) -> tuple[list[Mapping[str, Any]] | None, dict[int, Any]]:
    first = await _if_there(visit, keeping.list_watches, limit=WATCHES_SHOWN)
    if first is None:
        return None, {}
    news = {alert["watch"]: alert for alert in await unread(visit)}
    latest = sorted(news, key=lambda watch: -news[watch]["id"])[:WATCHES_SHOWN]
    flagged = await asyncio.gather(*(_if_there(visit, keeping.show_watch, watch=n) for n in latest))
    quiet = [watch for watch in first["items"] if watch["id"] not in latest]
    return [*filter(None, flagged), *quiet][:WATCHES_SHOWN], news


async def _if_there(visit: Visit, action: Action[Any], **given: object) -> Mapping[str, Any] | None:
    """An agent that is down, or a watch that is gone, should not take the whole page with it."""
    try:
        return await visit.data(action, **given)
    except Setback:
        return None


PAGES = (home,)
