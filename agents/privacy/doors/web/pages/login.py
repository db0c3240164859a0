"""Logging in, by the printed link or the token, and logging out."""

from aiohttp import web

from agents.privacy.doors.web import guards, store, tickets
from agents.privacy.doors.web.page import page
from agents.privacy.doors.web.visit import Visit, local_path
from agents.privacy.store import User, all_users


@page("GET /login", "anyone")
async def form(visit: Visit) -> web.Response:
    return visit.redirect(_onward(visit)) if visit.user else visit.render("login.html", error=None)


@page("POST /login", "anyone", max_bytes=10**4)
async def by_token(visit: Visit) -> web.Response:
    user = visit.agent.user_with_token(visit.form.get("token", "").strip(' \t\r\n",'))
    return await _admit(visit, user, "That is not a token of this Shopfolk.")


@page("GET /login/{ticket}", "anyone")
async def by_link(visit: Visit) -> web.Response:
    if visit.session:
        return visit.redirect("/")
    users = await visit.agent.database.run(all_users)
    user = tickets.holder(visit.request.match_info["ticket"], users, visit.now)
    return await _admit(visit, user, "That link has run out. Links work for an hour.")


@page("POST /logout")
async def logout(visit: Visit) -> web.Response:
    await visit.agent.database.run(store.end_session, visit.session)
    response = visit.redirect("/login")
    response.del_cookie(guards.COOKIE)
    response.headers["Clear-Site-Data"] = '"cache"'  # the pictures tell what was searched for
    return response


async def _admit(visit: Visit, user: User | None, otherwise: str) -> web.Response:
    client = guards.client(visit.request)
    visit.site.attempts.admit(client, visit.now)
    if user is None:
        visit.site.attempts.failed(client, visit.now)
        return visit.render("login.html", 401, error=otherwise)
    response = visit.redirect(_onward(visit))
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


PAGES = (form, by_token, by_link, logout)
