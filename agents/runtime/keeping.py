"""The duties of an agent that stores personae: to forget one, and to disclose what it holds."""

from typing import TYPE_CHECKING

from agents.runtime import holdings
from agents.runtime.database import UnusableDatabase
from behaviours.errors import Failed
from behaviours.responder import Responder
from ontology.content import Done
from ontology.personae import KEEPERS, Disclose, Forget, Holdings
from ontology.protocols import QUERY
from ontology.roles import Role

if TYPE_CHECKING:
    from agents.runtime.agent import SocietyAgent


async def take_on_duties(agent: "SocietyAgent") -> None:
    async def forget(asked: Forget, sender: str) -> Done:
        for behaviour in agent.behaviours:
            if isinstance(behaviour, Responder) and behaviour.kind is not Forget:
                behaviour.dismiss(asked.persona)
        await agent.forget(asked.persona)
        await agent.database.run(holdings.erase, asked.persona)
        if not await agent.database.scrub():
            raise Failed("busy", "another program is reading the database")
        return Done()

    async def disclose(asked: Disclose, sender: str) -> Holdings:
        more = agent.also_holds(asked.persona)
        return await agent.database.run(holdings.page, asked.persona, asked.start, more)

    if agent.name in KEEPERS:
        agent.serve(Forget, forget, {Role.PRIVACY})
        agent.serve(Disclose, disclose, {Role.PRIVACY}, QUERY)
        return
    is_door = agent.name.startswith(Role.PRIVACY)
    if agent.migrations and not is_door and await agent.database.run(holdings.has_personae):
        raise UnusableDatabase(f"{agent.name} stores personae, so its role must be in KEEPERS")
