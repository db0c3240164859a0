"""Mines the logs into recipes, and grows and remembers their trees, all off the event loop."""

import asyncio
import json
from collections.abc import Mapping
from dataclasses import replace

from cachetools import LRUCache

from agents.catalogue.recipes import Edition, Recipe, read_edition, tree_from
from agents.catalogue.settings import CatalogueSettings
from agents.catalogue.store import profiles, tables
from agents.catalogue.trees.popularity import Scores, with_neighbours
from agents.catalogue.trees.tree import Tree
from agents.runtime.database import Database
from agents.runtime.sharing import SingleFlight
from behaviours.errors import Failed

# In products, of which a grown tree takes about 300 bytes each.
ROOM = 500_000


class Forest:
    def __init__(self, database: Database, settings: CatalogueSettings) -> None:
        self._database = database
        self._method = settings.method
        events = ("purchase", "select", "listen")
        self._weights = {event: getattr(settings, event) / settings.listen for event in events}
        self._editions: LRUCache[str, Edition] = LRUCache(ROOM, lambda e: len(e.catalogue) + 1000)
        self._trees: LRUCache[Recipe, Tree] = LRUCache(ROOM, lambda t: len(t.catalogue) + 1000)
        self._readings: SingleFlight[Edition] = SingleFlight()

    def clear(self) -> None:
        """Trees and searches are not kept by persona, so forgetting one drops them all."""
        self._trees.clear()
        self._editions.clear()

    async def edition(self, id_: str) -> Edition:
        async def read() -> Edition:
            return await asyncio.to_thread(read_edition, await self._text(id_))

        if (edition := self._editions.get(id_)) is None:
            edition = self._editions[id_] = await self._readings.share(id_, read)
        return edition

    async def tree(self, recipe: Recipe) -> Tree:
        """Only its first question is worked out. Each of the others is quick enough for a turn."""
        if (tree := self._trees.get(recipe)) is None:
            edition = await self.edition(recipe.edition)
            document = await self._text(recipe.document) if recipe.document else None
            tree = self._trees[recipe] = await asyncio.to_thread(
                tree_from, recipe, edition, document
            )
            await asyncio.to_thread(lambda: tree.root.question)
        return tree

    async def shared_scores(self, catalogue: str) -> Mapping[str, Scores]:
        return await self._database.run(profiles.scores, catalogue, self._weights, None)

    async def mined(
        self, persona: str, catalogue: str, edition: str, shared: Mapping[str, Scores]
    ) -> Recipe:
        """The recipe that the logs now call for. An imported document stays in force."""
        logged = await self._database.run(profiles.scores, catalogue, self._weights, persona)
        others = [scores for other, scores in shared.items() if other != persona]
        products = (await self.edition(edition)).catalogue
        scores = await asyncio.to_thread(with_neighbours, products, logged.get(persona, {}), others)
        recipe = Recipe(edition, self._method, json.dumps(scores, sort_keys=True))
        stored = await self._database.run(profiles.recipe, persona, catalogue)
        return replace(recipe, document=stored.document if stored else None)

    async def _text(self, id_: str) -> str:
        if (text := await self._database.run(tables.text, id_)) is None:
            raise Failed("conflict", "the catalogue has just changed; try again")
        return text
