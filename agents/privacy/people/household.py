"""Letting a user in at every door, and removing one."""

import asyncio
from typing import TYPE_CHECKING, Any, Protocol

from agents.privacy.lifecycle.forgetting import forget_user
from agents.privacy.people import store

if TYPE_CHECKING:
    from agents.privacy.agent import PrivacyAgent


class ChatAccounts(Protocol):
    """Users' accounts on the society's own XMPP server."""

    async def open(self, user: str) -> str | None:
        """The new account's address, or None if this server makes no accounts for us."""

    async def introduce(self, jid: str, assistant: str) -> None:
        """Puts the assistant in the account's roster."""

    def details(self, jid: str) -> dict[str, Any]:
        """What a chat client needs to log in."""

    async def close(self, jid: str) -> bool:
        """False if the server still has the account."""


class Household:
    def __init__(self, agent: "PrivacyAgent", accounts: ChatAccounts) -> None:
        self.accounts = accounts
        self._agent = agent
        self._turn = asyncio.Lock()

    async def join(self, code: str) -> tuple[str, str]:
        """The name and login token. If no account can be made, the invitation stays good."""
        agent, run = self._agent, self._agent.database.run
        async with self._turn:
            now = agent.clock.now()
            name = await run(store.invitee, code, now)
            jid = await self.accounts.open(name)
            token = await run(store.admit, code, jid, now)
            await agent.reload_users()
            await agent.delivery.enrol(agent.roll.by_name[name])
            agent.delivery.subscribe()
        if jid:
            await agent.client.round_trip()  # the request must be there before it is accepted
            await self.accounts.introduce(jid, agent.context.address)
        return name, token

    async def remove(self, name: str) -> tuple[str | None, list[str]]:
        """Returns a chat account that could not be closed, and the agents yet to forget."""
        agent = self._agent
        async with self._turn:
            if (user := agent.roll.by_name.get(name)) is None:
                return None, []  # by the call before this one
            await agent.phones.unpair(name)
            await agent.database.run(store.lock_out, name)
            await agent.reload_users()
            await agent.delivery.dismiss(name)
            closed = user.jid is None or await self.accounts.close(user.jid)
            return None if closed else user.jid, await forget_user(agent, name)
