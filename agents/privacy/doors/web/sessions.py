"""Who is logged in at which browser."""

from datetime import timedelta
from typing import TYPE_CHECKING

from agents.privacy import store
from agents.privacy.doors.web import tickets

if TYPE_CHECKING:
    from agents.privacy.agent import PrivacyAgent

COOKIE = "shopfolk"
LIFETIME = timedelta(days=30)


class Sessions:
    def __init__(self, agent: "PrivacyAgent") -> None:
        self._agent = agent
        self._ended: set[str] = set()

    async def begin(self, user: store.User) -> str:
        assert user.token_digest
        return tickets.issue(user.token_digest, "session", self._agent.clock.now() + LIFETIME)

    async def user(self, session: str) -> store.User | None:
        if not session or session in self._ended:
            return None
        users = await self._agent.database.run(store.all_users)
        return tickets.holder(session, "session", users, self._agent.clock.now())

    async def end(self, session: str) -> None:
        self._ended.add(session)
