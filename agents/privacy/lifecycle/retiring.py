"""A retired persona keeps its taste and history, but searches, watches and shares no more."""

from typing import TYPE_CHECKING

import sqlalchemy as sa

from agents.privacy import personae
from agents.privacy.keyring import keyring_of
from agents.privacy.lifecycle import errands
from agents.privacy.transfer.listing import all_watches
from behaviours.request import request
from ontology.catalogue import ShareLogs
from ontology.content import Done
from ontology.navigation import NavigationProfile, SetNavigation
from ontology.roles import Role
from ontology.taste import Profile, Share
from ontology.watching import EditWatch, Terms

if TYPE_CHECKING:
    from agents.privacy.agent import PrivacyAgent


async def retire(agent: "PrivacyAgent", user: str, persona: str) -> int:
    """Returns how many watches it paused. If an agent is down, the persona stays active."""
    board, run = agent.board, agent.database.run
    await run(personae.successor, user, persona)
    await stop_sharing(agent, user, persona)
    running = [watch async for watch in all_watches(board, persona) if watch.state == "active"]
    for watch in running:
        pause = EditWatch(persona=persona, watch=watch.id, terms=Terms(paused=True))
        await request(board, Role.MONITOR, pause, Done)
    await run(_mark_retired, user, persona)
    keyring_of(agent).drop(persona)
    await agent.reload_users()
    return len(running)


async def stop_sharing(agent: "PrivacyAgent", user: str, persona: str) -> None:
    board, run = agent.board, agent.database.run
    alone = SetNavigation(persona=persona, sharing=False)
    await request(board, Role.NAVIGATION, alone, NavigationProfile)
    holder, claims = await run(personae.contributor, user)
    if holder == persona:
        await request(board, Role.LEARNING, Share(persona=persona, on=False), Profile)
        await request(board, Role.CATALOGUE, ShareLogs(persona=persona, sharing=False), Done)
        await run(personae.release, persona, claims)


def _mark_retired(db: sa.Connection, user: str, persona: str) -> None:
    personae.retire(db, user, persona)
    errands.drop_all(db, persona)
