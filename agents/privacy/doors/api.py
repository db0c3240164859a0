"""The HTTP API: a route for each action, JSON both ways."""

import json
import logging
from collections.abc import Awaitable, Callable, Mapping
from decimal import Decimal, InvalidOperation
from typing import TYPE_CHECKING, Any

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic_core import to_json

from agents.privacy.actions import ACTIONS
from agents.privacy.actions.declaration import Caller
from agents.privacy.doors import chat, http
from agents.privacy.results import Result
from agents.runtime.chat import CRASHED, MAX_LENGTH
from behaviours.errors import Refused, Setback

if TYPE_CHECKING:
    from agents.privacy.agent import PrivacyAgent

MAX_BODY_BYTES = 10**6
Run = Callable[[Caller, Mapping[str, Any]], Awaitable[Result]]
log = logging.getLogger("shopfolk.privacy")


def application(agent: "PrivacyAgent") -> web.Application:
    app = web.Application(middlewares=[_errors_as_json], client_max_size=MAX_BODY_BYTES)
    for action in ACTIONS:
        method, path = action.route.split()
        app.router.add_route(method, path, _endpoint(agent, action.run, "api"))
    app.router.add_post("/api/commands", _endpoint(agent, _command, "command line"))
    return app


def _endpoint(agent: "PrivacyAgent", run: Run, door: str) -> Handler:
    async def handle(request: web.Request) -> web.Response:
        user = http.bearer(agent, request)
        if user is None:
            why = "send the token from access.json as: Authorization: Bearer TOKEN"
            return _json({"error": why}, 401, {"WWW-Authenticate": "Bearer"})
        given = {**request.query, **await _body(request), **request.match_info}
        return _json((await run(Caller(agent, user, user.persona, door), given)).data)

    return handle


async def _command(caller: Caller, given: Mapping[str, Any]) -> Result:
    """Any chat command, answered both as text and as data."""
    line = given.get("text")
    if not isinstance(line, str) or len(line) > MAX_LENGTH:
        raise Refused("invalid", f"text: give a chat command of up to {MAX_LENGTH:,} characters")
    result = await caller.agent.obey(caller, line)
    return Result((), {"text": chat.as_text(result), "data": result.data})


async def _body(request: web.Request) -> dict[str, Any]:
    try:
        body = json.loads(await request.read() or b"{}", parse_float=Decimal)
    except (ValueError, RecursionError, InvalidOperation):
        raise Refused("invalid", "the body is not valid JSON") from None
    if not isinstance(body, dict):
        raise Refused("invalid", "the body must be a JSON object")
    return body


@web.middleware
async def _errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except Setback as setback:
        reason = setback.reason
        return _json({"error": reason.text, "code": reason.code}, http.status(setback))
    except web.HTTPClientError as error:
        allowed = {"Allow": error.headers["Allow"]} if "Allow" in error.headers else None
        return _json({"error": error.text}, error.status, allowed)
    except web.HTTPException:
        raise
    except Exception:
        log.exception("a request to the API crashed")
        return _json({"error": CRASHED, "code": "crashed"}, 500)


def _json(data: object, status: int = 200, headers: dict[str, str] | None = None) -> web.Response:
    return web.Response(
        body=to_json(data), status=status, headers=headers, content_type="application/json"
    )
