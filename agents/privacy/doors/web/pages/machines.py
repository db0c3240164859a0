"""What programs read: the health check, metrics, the API's description and the feed."""

from functools import cache

from aiohttp import web

from agents.privacy.actions import TOPICS
from agents.privacy.doors import feed, metrics, openapi
from agents.privacy.doors.web.page import page
from agents.privacy.doors.web.visit import Visit
from agents.privacy.observatory import store
from behaviours.errors import Refused
from behaviours.request import query
from ontology.roles import Role
from ontology.watching import Inbox, ListAlerts

FEED_LENGTH = 100


@page("GET /healthz", "anyone")
async def health(visit: Visit) -> web.Response:
    core = await visit.agent.lookout.look_at_core()
    checks = {"xmpp": visit.agent.client.is_up} | {one.name: one.state != "down" for one in core}
    down = [name for name, passed in checks.items() if not passed]
    body = {"status": "down" if down else "ok", "down": down}
    return web.json_response(body, status=503 if down else 200)


@page("GET /metrics", "owner")
async def prometheus(visit: Visit) -> web.Response:
    body = metrics.exposition(await visit.agent.lookout.look())
    return web.Response(body=body, headers={"Content-Type": metrics.CONTENT_TYPE})


@page("GET /api/openapi.json", "anyone")
async def description(visit: Visit) -> web.Response:
    if visit.user is None:  # in JSON, like the rest of the API
        why = {"error": "log in, or send: Authorization: Bearer TOKEN"}
        return web.json_response(why, status=401, headers={"WWW-Authenticate": "Bearer"})
    return web.json_response(_document())


@page("GET /feed/{secret}.atom", "anyone")
async def alerts(visit: Visit) -> web.Response:
    agent = visit.agent
    persona = await agent.database.run(store.feed_persona, visit.request.match_info["secret"])
    if persona is None:
        raise Refused("not-found", "there is no such feed; its address may have been revoked")
    asked = ListAlerts(persona=persona, after=None, limit=FEED_LENGTH)
    inbox = await query(agent.board, Role.MONITOR, asked, Inbox)
    body = feed.atom(persona, inbox.alerts, visit.origin + visit.request.path, agent.started)
    return web.Response(body=body, content_type="application/atom+xml", charset="utf-8")


@cache
def _document() -> openapi.Json:
    return openapi.document(TOPICS)


PAGES = (health, prometheus, description, alerts)
