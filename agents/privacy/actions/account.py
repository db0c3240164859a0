"""A user's own ways in: the login, API tokens, the chat account and a phone."""

from dataclasses import asdict
from typing import Annotated

from pydantic import StringConstraints

from agents.privacy.actions.declaration import Arguments, Caller, Command, ListArguments, action
from agents.privacy.people import measures, quotas, store
from agents.privacy.results import Result, Table
from agents.runtime.context import OWNER
from behaviours.errors import Refused

ONCE = "It is not shown again."


class TokenArguments(Arguments):
    name: Annotated[
        str,
        StringConstraints(
            strip_whitespace=True, to_lower=True, max_length=40, pattern=r"^\w[\w -]*$"
        ),
    ]


@action("GET /api/account", Command("account", "Your quotas, and what the owner did to personae"))
async def account(caller: Caller, arguments: Arguments) -> Result:
    """Who you are here, your quotas, and each time a persona of yours was suspended or unmasked."""
    agent, user = caller.agent, caller.user
    limits = await agent.database.run(quotas.of, user.name)
    record = await agent.database.run(measures.record_of, user.name)
    phone = agent.phones.jid_of(user.name)
    lines = [
        f"You are {user.name}. Chat: {user.jid or 'none'}. Phone: {phone or 'not paired'}.",
        f"Quotas: {', '.join(quotas.worded(*limit) for limit in limits.items()) or 'none'}.",
        *(map(str, record) if record else ["No persona of yours was ever suspended or unmasked."]),
    ]
    told = [asdict(measure) | {"text": str(measure)} for measure in record]
    data = {"name": user.name, "jid": user.jid, "phone": phone, "quotas": limits, "record": told}
    return Result(lines, data)


@action("GET /api/account/chat", Command("chat account", "Show how a chat client logs in"))
async def chat_account(caller: Caller, arguments: Arguments) -> Result:
    """The address, password and server of your chat account."""
    caller.require_login()
    if caller.user.jid is None:
        raise Refused("not-found", "you have no chat account on this server")
    details = caller.agent.household.accounts.details(caller.user.jid)
    details["assistant"] = caller.agent.context.address
    shown = ("jid", "password", "host", "port", "assistant")
    return Result([f"{key}: {details[key]}" for key in shown], details)


@action("POST /api/account/login", Command("new login", "Replace your login token"))
async def new_login(caller: Caller, arguments: Arguments) -> Result:
    """Replaces your login token, which ends all your web sessions."""
    caller.require_login()
    if caller.user.name == OWNER:
        raise Refused("invalid", "delete secrets/owner.token in the data folder, and restart")
    token = await caller.agent.database.run(store.renew_login, caller.user.name)
    await caller.agent.reload_users()
    said = f"Every browser is logged out. This is your new login token. {ONCE}"
    return Result([said, token], {"token": token})


@action("GET /api/tokens", Command("tokens", "List your API tokens"))
async def tokens(caller: Caller, arguments: ListArguments) -> Result:
    """The names of your API tokens."""
    made = await caller.agent.database.run(store.tokens_of, caller.user.name)
    page, cursor = arguments.page(list(made.items()))
    table = Table(("Token", "Made"), [[name, f"{at:%Y-%m-%d}"] for name, at in page])
    data = {"items": [{"name": name, "made": at} for name, at in page], "next": cursor}
    return Result([table if page else 'You have none. Say "new token NAME".'], data)


@action(
    "POST /api/tokens",
    Command("new token NAME", "Make an API token for a program", lambda words: {"name": words}),
)
async def new_token(caller: Caller, arguments: TokenArguments) -> Result:
    """Makes an API token. It can do all that you can, except give out ways in."""
    caller.require_login()
    agent, name = caller.agent, arguments.name
    token = await agent.database.run(store.add_token, caller.user.name, name, agent.clock.now())
    await agent.reload_users()
    return Result([f'This is the token "{name}". {ONCE}', token], {"name": name, "token": token})


@action(
    "DELETE /api/tokens/{name}",
    Command("revoke token NAME", "End an API token", lambda words: {"name": words}),
)
async def revoke_token(caller: Caller, arguments: TokenArguments) -> Result:
    """Ends an API token at once."""
    await caller.agent.database.run(store.revoke_token, caller.user.name, arguments.name)
    await caller.agent.reload_users()
    return Result([f'The token "{arguments.name}" no longer works.'], {"name": arguments.name})


@action("POST /api/phone", Command("pair", "Chat from your own XMPP address, as on a phone"))
async def pair(caller: Caller, arguments: Arguments) -> Result:
    """A code that pairs the address which sends it, in place of any earlier one."""
    caller.require_login()
    phones = caller.agent.phones
    if phones.line is None:
        raise Refused("invalid", "the owner has not set an outside account under [phone]")
    if phones.line.trouble:
        raise Refused("busy", f"I am not logged in as {phones.line.address}: {phones.line.trouble}")
    code, to = phones.codes.issue(caller.user.name, caller.agent.clock.now()), phones.line.address
    return Result([f"Within ten minutes, send this to {to}:", code], {"code": code, "to": to})


@action("DELETE /api/phone", Command("unpair", "Stop chatting from that address"))
async def unpair(caller: Caller, arguments: Arguments) -> Result:
    """Ends the pairing, and its channel for alerts."""
    await caller.agent.phones.unpair(caller.user.name)
    return Result(["No phone is paired now."])


ACTIONS = (account, chat_account, new_login, tokens, new_token, revoke_token, pair, unpair)
