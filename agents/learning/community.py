"""Learning together, among the personae that opted in.

What is drawn from them is held in memory only, so that nothing of it outlasts a withdrawal.
"""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from agents.learning import contributions, store
from agents.learning.profiles import Profiles
from agents.learning.taste import Prior, Taste, fit_prior, suggestions
from agents.learning.taste.beliefs import Key
from agents.runtime.database import Database
from behaviours.errors import Refused
from behaviours.periodic import Periodic
from ontology.names import Names
from ontology.offers import Offer
from ontology.taste import Liked, Profile, Share, Suggest, Suggestions

REFIT_EVERY = timedelta(hours=1)
MAX_SUGGESTIONS = 10


@dataclass(frozen=True)
class _Population:
    prior: Prior | None = None
    leanings: Mapping[str, Mapping[Key, float]] = field(default_factory=dict)
    liked: Mapping[str, list[Liked]] = field(default_factory=dict)

    @classmethod
    def of(cls, states: Mapping[str, Any], liked: Mapping[str, list[Liked]]) -> "_Population":
        # Loaded without a prior, which would make them all agree.
        tastes = {persona: Taste(state) for persona, state in states.items()}
        leanings = {persona: taste.learned() for persona, taste in tastes.items()}
        return cls(fit_prior(tastes.values()), leanings, liked)

    def suggest(self, persona: str, state: Mapping[str, Any] | None) -> list[Liked]:
        others = {other: own for other, own in self.leanings.items() if other != persona}
        return suggestions(Taste(state).learned(), others, self.liked)


class Community:
    def __init__(self, database: Database, profiles: Profiles) -> None:
        self.refitting = Periodic("refit the shared prior", REFIT_EVERY, self._refit)
        self._database = database
        self._profiles = profiles
        self._population = _Population()
        self._withdrawals = 0

    async def share(self, asked: Share) -> Profile:
        if asked.on and self._profiles.learner != "taste":
            raise Refused("invalid", "the temperatures do not learn together")
        if await self._database.run(contributions.consent, asked.persona, asked.on):
            if asked.on:
                self.refitting.wake()
            else:
                self.withdraw()
        return await self._database.run(self._profiles.show, asked.persona)

    def withdraw(self) -> None:
        """A contributor's part cannot be subtracted, so all is dropped and fitted again."""
        self._withdrawals += 1
        self._adopt(_Population())
        self.refitting.wake()

    async def suggest(self, asked: Suggest) -> Suggestions:
        run, persona = self._database.run, asked.persona
        if not await run(contributions.consents, persona):
            raise Refused("conflict", 'suggestions are for personae that share; say "share on"')
        state = await run(store.profile, persona, "taste")
        known = set(await run(contributions.liked_by, persona))
        blocked = Names.under("block", await run(store.rules_of, persona))
        items = [
            item
            for item in await asyncio.to_thread(self._population.suggest, persona, state)
            if item not in known
            and not blocked.count(item.shop, Offer(**item.model_dump(exclude={"shop"})))
        ]
        return Suggestions(items=tuple(items[:MAX_SUGGESTIONS]))

    async def _refit(self) -> None:
        withdrawals = self._withdrawals
        states, liked = await self._database.run(contributions.of_all)
        population = await asyncio.to_thread(_Population.of, states, liked)
        if withdrawals == self._withdrawals:  # otherwise it holds the part of one who has left
            self._adopt(population)

    def _adopt(self, population: _Population) -> None:
        self._population, self._profiles.prior = population, population.prior
