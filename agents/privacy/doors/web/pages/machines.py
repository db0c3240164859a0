"""What programs read: the health check, metrics and the API's description."""

from functools import cache

from aiohttp import web

from agents.privacy.actions import TOPICS
from agents.privacy.doors import metrics, openapi
from agents.privacy.doors.web.page import page
from agents.privacy.doors.web.visit import Visit
from agents.privacy.observatory.lookout import lookout_of


@page("GET /healthz", "anyone")
async def health(visit: Visit) -> web.Response:
    core = await lookout_of(visit.agent).look_at_core()
    checks = {"xmpp": visit.agent.client.is_up} | {one.name: one.state != "down" for one in core}
    down = [name for name, passed in checks.items() if not passed]
    body = {"status": "down" if down else "ok", "down": down}
    return web.json_response(body, status=503 if down else 200)


@page("GET /metrics", "owner")
async def prometheus(visit: Visit) -> web.Response:
    body = metrics.exposition(await lookout_of(visit.agent).look())
    return web.Response(body=body, headers={"Content-Type": metrics.CONTENT_TYPE})


@page("GET /api/openapi.json", "anyone")
async def description(visit: Visit) -> web.Response:
    if visit.user is None:  # in JSON, like the rest of the API
        why = {"error": "log in, or send: Authorization: Bearer TOKEN"}
        return web.json_response(why, status=401, headers={"WWW-Authenticate": "Bearer"})
    return web.json_response(_document())


@cache
def _document() -> openapi.Json:
    return openapi.document(TOPICS)


PAGES = (health, prometheus, description)
