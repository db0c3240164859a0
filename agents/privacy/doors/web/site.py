"""Serves the pages: finds out who is asking, checks the request, and words any failure."""

import asyncio
import logging
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import quote

from aiohttp import web
from aiohttp.typedefs import Handler
from cachetools import TTLCache
from yarl import URL

from agents.privacy.doors import http
from agents.privacy.doors.web import guards, store, tickets
from agents.privacy.doors.web.page import Page
from agents.privacy.doors.web.pages import all_pages
from agents.privacy.doors.web.pictures import Pictures
from agents.privacy.doors.web.templating import STATIC
from agents.privacy.doors.web.visit import Notice, Visit
from agents.privacy.settings import WebSettings
from agents.runtime.chat import CRASHED
from agents.runtime.settings import NetworkSettings
from behaviours.errors import Refused, Setback

if TYPE_CHECKING:
    from agents.privacy.agent import PrivacyAgent

log = logging.getLogger("shopfolk.privacy")


class Site:
    def __init__(
        self, agent: "PrivacyAgent", network: NetworkSettings, settings: WebSettings
    ) -> None:
        self.agent = agent
        self.urls = [URL(str(url)) for url in settings.urls]
        self._names = {settings.host.lower(), *(url.host for url in self.urls)}
        self.pages = all_pages()
        self.pictures = Pictures(network, agent.clock, agent.database)
        self.attempts = guards.Attempts()
        # In memory only, since a notice may quote a query.
        self.notices: TTLCache[str, Notice] = TTLCache(1000, ttl=60)

    def mount(self, app: web.Application) -> None:
        app.middlewares.append(self._screen)
        app.on_response_prepare.append(guards.add_headers)
        app.cleanup_ctx.append(self.pictures.running)
        app.router.add_static("/static", STATIC)
        for page in self.pages:
            app.router.add_route(page.method, page.path, partial(self._serve, page))

    @web.middleware
    async def _screen(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if not guards.is_our_host(request.host, self._names):
            why = "Shopfolk does not answer to this name; list its address under [web] urls"
            raise web.HTTPMisdirectedRequest(text=why)
        if (error := request.match_info.http_exception) and not request.path.startswith("/api/"):
            return _problem(await self._visit(request), error.status, "there is no such page")
        response = await handler(request)
        if request.path.startswith("/static/"):
            forever = "max-age=31536000, immutable"
            response.headers["Cache-Control"] = forever if "v" in request.query else "no-cache"
        return response

    async def _visit(self, request: web.Request) -> Visit:
        if user := http.bearer(self.agent, request):
            return Visit(self, request, user)
        session = request.cookies.get(guards.COOKIE, "")
        user = await self.agent.database.run(store.user_of, session, self.agent.clock.now())
        return Visit(self, request, user, session if user else "")

    async def _serve(self, page: Page, request: web.Request) -> web.StreamResponse:
        visit = await self._visit(request)
        if page.audience != "anyone" and visit.user is None:
            return _to_login(visit)
        try:
            if page.audience == "owner" and not visit.is_owner:
                raise Refused("unauthorised", "only the owner may do that")
            if page.method == "POST":
                await _read_form(visit, page)
            return await page.handler(visit)
        except Setback as setback:
            return _problem(visit, http.status(setback), setback.reason.text)
        except web.HTTPRequestEntityTooLarge:
            return _problem(visit, 413, f"that is more than {page.max_bytes:,} bytes")
        except (web.HTTPException, ConnectionError):
            raise
        except Exception:
            log.exception("a page crashed")
            return _problem(visit, 500, CRASHED)


async def _read_form(visit: Visit, page: Page) -> None:
    request = visit.request
    if request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
        raise Refused("unauthorised", "that form was sent from another site")
    if (request.content_length or 0) > page.max_bytes:
        raise web.HTTPRequestEntityTooLarge(page.max_bytes, request.content_length or 0)
    try:
        fields = await request.clone(client_max_size=page.max_bytes).post()
    except (ValueError, LookupError):
        raise Refused("invalid", "the form cannot be read") from None
    for name, value in fields.items():
        if isinstance(value, web.FileField):
            with value.file:
                visit.files[name] = await asyncio.to_thread(value.file.read)
        elif isinstance(value, str):
            visit.form.add(name, value)
    by_cookie = visit.session and page.audience != "anyone"
    if by_cookie and not tickets.same(visit.form.get("csrf", ""), visit.csrf):
        raise Refused("unauthorised", "that form is out of date; reload the page and try again")


def _to_login(visit: Visit) -> web.Response:
    request = visit.request
    if request.method == "GET" and "text/html" in request.headers.get("Accept", ""):
        return visit.redirect("/login" + (request.path != "/") * f"?next={quote(request.path)}")
    response = _problem(visit, 401, "you are not logged in")
    response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _problem(visit: Visit, status: int, text: str) -> web.Response:
    return visit.render("problem.html", status, code=status, text=text)
