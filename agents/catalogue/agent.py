"""The catalogue agent."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import sqlalchemy as sa

from agents.catalogue import visits
from agents.catalogue.dialogue.state import State
from agents.catalogue.dialogue.turns import spoken_time, turn_of
from agents.catalogue.forest import Forest
from agents.catalogue.migrations import MIGRATIONS
from agents.catalogue.products.offers import table_of_hits
from agents.catalogue.recipes import BY_RANK, Recipe, edition_text, tree_from
from agents.catalogue.settings import CatalogueSettings
from agents.catalogue.shelf import Shelf, plain_name
from agents.catalogue.store import dialogues, profiles, tables
from agents.catalogue.store.dialogues import Dialogue
from agents.catalogue.trees.pmml import to_pmml
from agents.catalogue.trees.pmml_import import BadDocument
from agents.runtime.agent import Mood, SocietyAgent
from agents.runtime.context import Context
from agents.runtime.holdings import Selections
from behaviours.errors import Refused
from behaviours.periodic import Periodic
from ontology import catalogue as said
from ontology.content import Content, Done
from ontology.protocols import QUERY
from ontology.roles import Role

MAX_DOCUMENT = 15 * 2**20  # what one message can carry


class CatalogueAgent(SocietyAgent):
    job = "I keep each persona's own catalogue, and find any product in a few answers."
    migrations = MIGRATIONS

    def __init__(self, context: Context, settings: CatalogueSettings, folder: Path) -> None:
        super().__init__(context)
        self._settings = settings
        self._sites = {plain_name(name): site for name, site in settings.sites.items()}
        self._forest = Forest(self.database, settings)
        self._shelf = Shelf(folder, self.database, self.board, self._forest)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        # By catalogue, the edition whose logs have been mined since they last changed.
        self._mined: dict[str, str] = {}
        self._turns = 0
        self._rebuilt = 0

    async def setup(self) -> None:
        doors, alone = {Role.PRIVACY}, self._one_at_a_time
        self.serve(said.Browse, alone(self._browse), doors)
        self.serve(said.Reply, alone(self._reply), doors)
        self.serve(said.Resume, alone(self._resume), doors, QUERY)
        self.serve(said.ListCatalogues, self._list, doors, QUERY)
        self.serve(said.AddCatalogue, lambda asked, _: _done(self._shelf.add(asked)), doors)
        self.serve(said.RemoveCatalogue, lambda it, _: _done(self._shelf.remove(it.name)), doors)
        self.serve(said.ExportTree, alone(self._export), doors, QUERY)
        self.serve(said.ImportTree, alone(self._import), doors)
        self.serve(said.ShareLogs, alone(self._share), doors)
        self.serve(said.ListBookings, self._bookings, doors, QUERY)
        self.serve(said.CancelBooking, alone(self._cancel), doors)
        self.serve(said.ForgetBrowsing, lambda it, _: _done(self.forget(it.persona)), doors)
        period = timedelta(seconds=self._settings.mining_seconds)
        self._mining = self.add(Periodic("mining", period, self._mine))

    def mood(self) -> Mood:
        if faulty := [entry.name for entry in self._shelf.entries.values() if entry.fault]:
            return Mood(f"cannot read {', '.join(faulty)}", troubled=True)
        return Mood(f"ready; turns: {self._turns}")

    def facts(self) -> dict[str, str]:
        return {
            "method": self._settings.method,
            "catalogues": str(len(self._shelf.entries)),
            "trees rebuilt": str(self._rebuilt),
        }

    async def forget(self, persona: str) -> None:
        """Erases a persona, and soon what new customers borrowed from it."""
        async with self._lock(persona):
            await self.database.run(tables.forget, persona)
            self._forest.clear()
        self._mined.clear()
        self._mining.wake()

    def also_holds(self, persona: str) -> Selections:
        return {"texts": tables.texts_of(persona)}

    def _lock(self, persona: str) -> asyncio.Lock:
        return self._locks.setdefault(persona, asyncio.Lock())

    def _one_at_a_time(
        self, handler: Callable[[Any], Awaitable[Content]]
    ) -> Callable[[Any, str], Awaitable[Content]]:
        async def handle(content: Any, sender: str) -> Content:
            async with self._lock(content.persona):
                try:
                    return await handler(content)
                except BadDocument as error:
                    raise Refused("invalid", f"the PMML does not fit: {error}") from None

        return handle

    async def _browse(self, browse: said.Browse) -> said.Turn:
        if browse.search is None:
            name, recipe = await self._recipe(browse.persona, browse.catalogue)
            await self._forest.tree(recipe)  # if it cannot be built, the dialogue before stays
            dialogue, hits = Dialogue(browse.persona, name, recipe, State()), None
        elif browse.hits:
            hits, _ = await asyncio.to_thread(lambda: edition_text(table_of_hits(browse.hits)))
            recipe = Recipe("", BY_RANK)
            dialogue = Dialogue(browse.persona, "your search", recipe, State(), browse.search)
        else:
            raise Refused("not-found", "that search has no hits to narrow down")
        return await self._turn(await self.database.run(dialogues.begin, dialogue, hits), None)

    async def _resume(self, resume: said.Resume) -> said.Turn:
        return await self._turn(await self._dialogue(resume.persona), None)

    async def _reply(self, reply: said.Reply) -> said.Turn:
        dialogue = await self._dialogue(reply.persona)
        turn = await self._turn(dialogue, reply)
        self._turns += 1
        if turn.product:
            self._mined.pop(dialogue.catalogue, None)
        if booking := turn.booking:
            what = f"{booking.product} ({booking.catalogue}), {spoken_time(booking.at)}"
            self.say(self.context.owner, f"Viewing {booking.reference} is booked: {what}.")
        return turn

    async def _dialogue(self, persona: str) -> Dialogue:
        dialogue = await self.database.run(dialogues.current, persona)
        if dialogue is None or dialogue.state.step == "ended":
            raise Refused("not-found", 'there is no dialogue under way; say "browse" to start one')
        return dialogue

    async def _turn(self, dialogue: Dialogue, reply: said.Reply | None) -> said.Turn:
        tree, today = await self._forest.tree(dialogue.recipe), self.clock.now().date()
        entry = None if dialogue.search else self._shelf.entries.get(dialogue.catalogue)
        viewings = entry is not None and entry.source != "shop"
        site = self._sites.get(dialogue.catalogue, "")

        def work(db: sa.Connection) -> said.Turn:
            scene = visits.scene_of(db, dialogue, tree, today, viewings, site)
            if reply is None:
                return turn_of(scene, dialogue.state)
            return visits.take_turn(db, dialogue, scene, reply)

        return await self.database.run(work)

    async def _recipe(self, persona: str, catalogue: str | None) -> tuple[str, Recipe]:
        """The one last mined, unless there is none for this edition and method."""
        name, edition = await self._shelf.find(catalogue)
        recipe = await self.database.run(profiles.recipe, persona, name)
        if recipe is None or (recipe.edition, recipe.method) != (edition, self._settings.method):
            shared = await self._forest.shared_scores(name)
            recipe = await self._forest.mined(persona, name, edition, shared)
            await self.database.run(profiles.save_recipe, persona, name, recipe)
        return name, recipe

    async def _mine(self) -> None:
        """A dialogue keeps the recipe that it began with, so none is disturbed."""
        await self._shelf.scan()
        await self._shelf.refresh_feeds()
        self.refresh_presence()
        for name, entry in list(self._shelf.entries.items()):
            if entry.edition and self._mined.get(name) != entry.edition:
                self._mined[name] = entry.edition
                await self._rebuild(name, entry.edition)

    async def _rebuild(self, name: str, edition: str) -> None:
        shared = await self._forest.shared_scores(name)
        for persona in await self.database.run(profiles.customers, name):
            recipe = await self._forest.mined(persona, name, edition, shared)
            before = await self.database.run(profiles.recipe, persona, name)
            if before in (None, recipe):
                continue
            with suppress(BadDocument):  # the persona is told at its next visit
                await asyncio.to_thread((await self._forest.tree(recipe)).grown)
            async with self._lock(persona):  # it may have been forgotten, or imported a tree
                now = await self.database.run(profiles.recipe, persona, name)
                if now and now.document == recipe.document:
                    await self.database.run(profiles.save_recipe, persona, name, recipe)
                    self._rebuilt += 1

    async def _list(self, asked: said.ListCatalogues, sender: str) -> said.Catalogues:
        await self._shelf.scan()
        listings = tuple(
            said.Listing(name=e.name, source=e.source, products=e.products, fault=e.fault)
            for e in self._shelf.entries.values()
        )
        sharing = await self.database.run(profiles.is_sharing, asked.persona)
        return said.Catalogues(catalogues=listings, sharing=sharing)

    async def _export(self, asked: said.ExportTree) -> said.TreeDocument:
        _, recipe = await self._recipe(asked.persona, asked.catalogue)
        pmml = await self.database.run(tables.text, recipe.document) if recipe.document else None
        pmml = pmml or await asyncio.to_thread(to_pmml, await self._forest.tree(recipe))
        if len(pmml) * 1.1 > MAX_DOCUMENT:
            raise Refused("invalid", "the document is over the limit of 15 MB")
        return said.TreeDocument(pmml=pmml)

    async def _import(self, asked: said.ImportTree) -> Done:
        name, recipe = await self._recipe(asked.persona, asked.catalogue)
        recipe = replace(recipe, document=None)
        edition = await self._forest.edition(recipe.edition)
        await asyncio.to_thread(tree_from, recipe, edition, asked.pmml)
        return await _done(
            self.database.run(profiles.save_recipe, asked.persona, name, recipe, asked.pmml)
        )

    async def _share(self, asked: said.ShareLogs) -> Done:
        await self.database.run(profiles.set_sharing, asked.persona, asked.sharing)
        self._mined.clear()
        self._mining.wake()
        return Done()

    async def _bookings(self, asked: said.ListBookings, sender: str) -> said.Bookings:
        whose = None if asked.everyone else asked.persona
        return said.Bookings(bookings=await self.database.run(dialogues.bookings_of, whose))

    async def _cancel(self, asked: said.CancelBooking) -> Done:
        if not await self.database.run(dialogues.cancel, asked.persona, asked.reference):
            raise Refused("not-found", 'you have no such viewing; say "viewings" to see yours')
        self.say(self.context.owner, f"Viewing {asked.reference} is cancelled.")
        return Done()


async def _done(work: Awaitable[None]) -> Done:
    await work
    return Done()
