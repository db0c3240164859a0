"""Joining, a user's own account, and the owner's page of users and personae."""

from aiohttp import web

from agents.privacy.actions import account, oversight, people
from agents.privacy.actions.declaration import Caller
from agents.privacy.doors.chat import as_text
from agents.privacy.doors.web.page import Tab, page
from agents.privacy.doors.web.pages.login import begin_session
from agents.privacy.doors.web.visit import MOST_SHOWN, Visit
from agents.privacy.people import quotas, store
from agents.privacy.results import Result
from behaviours.errors import Refused

ACCOUNT, USERS = "/account", "/account/users"


@page("GET /join/{code}", "anyone")
async def invitation(visit: Visit) -> web.Response:
    """Uses nothing up, since chat apps fetch links for a preview."""
    name = await visit.agent.database.run(
        store.invitee, visit.request.match_info["code"], visit.now
    )
    return visit.render("people/join.html", name=name, token=None)


@page("POST /join/{code}", "anyone", max_bytes=10**4)
async def join(visit: Visit) -> web.Response:
    agent = visit.agent
    if visit.session:
        raise Refused("conflict", "you are logged in; log out first if the invitation is for you")
    name, token = await agent.household.join(visit.request.match_info["code"])
    user = agent.roll.by_name[name]
    caller = Caller(agent, user, user.persona, "web")
    chat = user.jid and (await account.chat_account.run(caller, {})).data
    if "application/json" in visit.request.headers.get("Accept", ""):
        return web.json_response({"web": visit.origin, "token": token, "xmpp": chat})
    response = visit.render("people/join.html", name=name, token=token, chat=chat)
    return await begin_session(visit, user, response)


@page(f"GET {ACCOUNT}", tab=Tab("Account", "person", 47))
async def own(visit: Visit) -> web.Response:
    return await _own(visit, None)


async def _own(visit: Visit, shown: Result | None) -> web.Response:
    return visit.render(
        "people/account.html",
        account=await visit.data(account.account),
        tokens=(await visit.data(account.tokens))["items"],
        shown=shown,
    )


@page(f"POST {ACCOUNT}")
async def change_own(visit: Visit) -> web.Response:
    """Answers in place: a secret must not wait in a notice or an address."""
    actions = {action.name: action for action in account.ACTIONS}
    action = actions.get(visit.form.get("do", ""), account.account)
    result = await visit.run(action, **visit.filled("name"))
    if action in (account.revoke_token, account.unpair):
        return visit.redirect(ACCOUNT, as_text(result))
    if action is not account.new_login:
        return await _own(visit, result)
    user = visit.agent.roll.by_name[visit.caller.user.name]
    response = visit.render("people/join.html", name=user.name, token=result.data["token"])
    return await begin_session(visit, user, response)


@page(f"GET {USERS}", "owner")
async def others(visit: Visit) -> web.Response:
    return await _others(visit, None)


async def _others(visit: Visit, shown: Result | None) -> web.Response:
    return visit.render(
        "people/users.html",
        users=(await visit.data(people.users, limit=MOST_SHOWN))["items"],
        personae=(await visit.data(oversight.activity))["items"],
        shown=shown,
    )


@page(f"POST {USERS}", "owner")
async def change_others(visit: Visit) -> web.Response:
    actions = {action.name: action for action in (*people.ACTIONS, *oversight.ACTIONS)}
    action = actions.get(visit.form.get("do", ""), people.users)
    fields = {"name", "id", "reason", *quotas.DEFAULTS} & action.arguments.model_fields.keys()
    result = await visit.run(action, **visit.filled(*fields))
    if action in (people.invite, oversight.unmask):
        return await _others(visit, result)
    return visit.redirect(USERS, as_text(result))


PAGES = (invitation, join, own, change_own, others, change_others)
