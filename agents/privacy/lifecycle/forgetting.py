"""Forgetting a persona or a user. Each returns the agents that have yet to confirm it.

Those are asked again until they do, across restarts of either side.
"""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

import sqlalchemy as sa

from agents.privacy.delivery.ledger import CHAT
from agents.privacy.keyring import keyring_of
from agents.privacy.lifecycle import store

if TYPE_CHECKING:
    from agents.privacy.agent import PrivacyAgent


async def forget_user(agent: "PrivacyAgent", user: str) -> list[str]:
    """The account too, with every row that refers to it."""
    await agent.delivery.dismiss(user)
    return await asyncio.shield(_forget(agent, lambda db: store.erase_user(db, user)))


async def forget_all_but_login(agent: "PrivacyAgent", user: str) -> list[str]:
    await agent.phones.unpair(user)
    for lane in agent.delivery.lanes(user):
        if lane.channel.url != CHAT:
            await agent.delivery.remove(lane)
    return await asyncio.shield(_forget(agent, lambda db: store.erase_personae(db, user)))


async def forget_persona(agent: "PrivacyAgent", user: str, persona: str) -> list[str]:
    return await asyncio.shield(_forget(agent, lambda db: store.erase_personae(db, user, persona)))


async def _forget(agent: "PrivacyAgent", erase: Callable[[sa.Connection], list[str]]) -> list[str]:
    gone = await agent.database.run(erase)
    await agent.warden.load()
    await agent.reload_users()
    for persona in gone:
        agent.guide.courses.pop(persona, None)
        agent.importer.forget(persona)
    return await keyring_of(agent).erasure.finish(gone)
