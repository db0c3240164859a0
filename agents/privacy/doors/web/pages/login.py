"""Logging in, by the printed link or the token, and logging out."""

from aiohttp import web

from agents.privacy.doors.web import guards, store
from agents.privacy.doors.web.page import page
from agents.privacy.doors.web.visit import Visit, local_path
from agents.privacy.store import User

SPENT = "That link was used, or has run out. Each works once, for an hour."


@page("GET /login", "anyone")
async def form(visit: Visit) -> web.Response:
    return visit.redirect(_onward(visit)) if visit.user else visit.render("login.html", error=None)


@page("POST /login", "anyone", max_bytes=10**4)
async def by_token(visit: Visit) -> web.Response:
    visit.site.attempts.admit(guards.client(visit.request), visit.now)
    user = visit.agent.user_with_token(visit.form.get("token", "").strip(' \t\r\n",'))
    if user is None:
        return _turn_away(visit, "That is not a token of this Shopfolk.")
    if user.via != "login":  # the session would outlive its revocation
        return _turn_away(visit, "That is an API token. Give your login token.")
    return await _admit(visit, user)


@page("GET /login/{ticket}", "anyone")
async def link(visit: Visit) -> web.Response:
    """A stranger's visit uses nothing up, since chat apps fetch links for a preview."""
    if visit.session:
        return await _spend(visit)
    visit.site.attempts.admit(guards.client(visit.request), visit.now)
    ticket = visit.request.match_info["ticket"]
    if await visit.agent.database.run(store.ticket_holder, ticket, visit.now):
        return visit.render("login_link.html")
    return _turn_away(visit, SPENT)


@page("POST /login/{ticket}", "anyone", max_bytes=10**4)
async def by_link(visit: Visit) -> web.Response:
    if not visit.session:
        visit.site.attempts.admit(guards.client(visit.request), visit.now)
    return await _spend(visit)


async def _spend(visit: Visit) -> web.Response:
    ticket = visit.request.match_info["ticket"]
    user = await visit.agent.database.run(store.spend_ticket, ticket, visit.now)
    if visit.session:  # spent all the same, but no link moves a browser into another's account
        return visit.redirect("/", "You are logged in already.")
    return await _admit(visit, user) if user else _turn_away(visit, SPENT)


@page("POST /logout")
async def logout(visit: Visit) -> web.Response:
    await visit.agent.database.run(store.end_session, visit.session)
    response = visit.redirect("/login")
    response.del_cookie(guards.COOKIE)
    response.headers["Clear-Site-Data"] = '"cache"'  # the pictures tell what was searched for
    return response


def _turn_away(visit: Visit, why: str) -> web.Response:
    visit.site.attempts.failed(guards.client(visit.request), visit.now)
    return visit.render("login.html", 401, error=why)


async def _admit(visit: Visit, user: User) -> web.Response:
    return await begin_session(visit, user, visit.redirect(_onward(visit)))


async def begin_session(visit: Visit, user: User, response: web.Response) -> web.Response:
    response.set_cookie(
        guards.COOKIE,
        await visit.agent.database.run(store.begin_session, user, visit.now),
        max_age=int(store.SESSION_LIFETIME.total_seconds()),
        httponly=True,
        samesite="Lax",
        secure=visit.origin.startswith("https:"),
    )
    return response


def _onward(visit: Visit) -> str:
    return local_path(visit.request.query.get("next", "")) or "/"


PAGES = (form, by_token, link, by_link, logout)
