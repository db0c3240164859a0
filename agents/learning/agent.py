"""The learning agent."""

import asyncio
from collections.abc import AsyncGenerator, Mapping, Sequence
from datetime import timedelta
from pathlib import Path

import sqlalchemy as sa

from agents.learning import contributions, following, lists, store, teaching
from agents.learning.community import Community
from agents.learning.comparing.exchange import Exchange, commonest, for_shops
from agents.learning.comparing.rates import RateDesk
from agents.learning.migrations import MIGRATIONS
from agents.learning.profiles import Profiles
from agents.learning.separate import SeparateHits
from agents.learning.settings import LearningSettings
from agents.runtime import holdings
from agents.runtime.agent import Mood, SocietyAgent
from agents.runtime.context import Context
from agents.runtime.settings import NetworkSettings
from behaviours.registration import providers
from behaviours.sourcing import Delivery, Listener, may_serve, shop_names, source_from
from behaviours.subscribe import Publisher
from ontology.comparing import FetchRates, GiveRates, ShowRates, ShowYardstick, Yardstick
from ontology.content import Done
from ontology.management import Service
from ontology.names import Names
from ontology.personae import Describe, Description, Seed
from ontology.progress import FollowSearch, Progress
from ontology.protocols import QUERY
from ontology.roles import Role
from ontology.shopping import Feedback, Noted, Rank, Recall, Results, Search
from ontology.sourcing import SHOP_SERVICE, Call, ShopReport
from ontology.taste import (
    Blocks,
    Correct,
    Explain,
    Explanation,
    Profile,
    ResetProfile,
    Restore,
    Restored,
    SetRule,
    Share,
    ShowBlocks,
    ShowProfile,
    Suggest,
)


class LearningAgent(SocietyAgent):
    job = "I search all shops, rank the hits, and learn each persona's taste."
    migrations = MIGRATIONS

    def __init__(
        self,
        context: Context,
        settings: LearningSettings,
        folder: Path,
        network: NetworkSettings,
    ) -> None:
        super().__init__(context)
        self._settings = settings
        self._rates = RateDesk(self.database, self.clock, settings, folder, network)
        self._separate = SeparateHits(self.clock)
        self._profiles = Profiles(settings.learner)
        self._community = Community(self.database, self._profiles)
        self._searches = 0
        self._lessons = 0

    async def setup(self) -> None:
        await self._rates.open()
        doors = {Role.PRIVACY}
        self.serve(Search, lambda search, _: self._search(search), doors)
        self.add(Publisher(FollowSearch, self._follow, doors))
        self.serve(Rank, self._rank, {Role.MONITOR})
        self.serve(ShowBlocks, self._show_blocks, {Role.MONITOR}, QUERY)
        self.serve(ShowYardstick, lambda *_: self._yardstick(), {Role.MONITOR}, QUERY)
        self.serve(Feedback, self._learn, doors)
        self.serve(Recall, self._recall, doors, QUERY)
        self.serve(Restore, self._restore, doors)
        self.serve(Explain, self._explain, doors, QUERY)
        self.serve(ShowProfile, self._show_profile, doors, QUERY)
        self.serve(Correct, self._correct, doors)
        self.serve(SetRule, self._set_rule, doors)
        self.serve(ResetProfile, self._reset, doors)
        self.serve(Describe, self._describe, doors, QUERY)
        self.serve(Seed, self._seed, doors)
        self.serve(Share, lambda asked, _: self._community.share(asked), doors)
        self.serve(Suggest, lambda asked, _: self._community.suggest(asked), doors, QUERY)
        self.add(self._community.refitting)
        self.serve(ShowRates, lambda *_: self._rates.current(), doors, QUERY)
        self.serve(GiveRates, lambda given, _: self._rates.give(given.table, "your table"), doors)
        self.serve(FetchRates, lambda asked, _: self._rates.fetch(private=asked.private), doors)

    def mood(self) -> Mood:
        return Mood(f"ready; searches: {self._searches}, feedback: {self._lessons}")

    def facts(self) -> dict[str, str]:
        return {"learner": self._settings.learner}

    async def forget(self, persona: str) -> None:
        shown, shared = await self.database.run(self._erase, persona)
        self._separate.drop(shown)
        if shared:
            self._community.withdraw()

    def _erase(self, db: sa.Connection, persona: str) -> tuple[list[str], bool]:
        held = store.list_ids(db, persona), contributions.consents(db, persona)
        holdings.erase(db, persona)
        self._profiles.unload()
        return held

    def _follow(self, asked: FollowSearch) -> AsyncGenerator[Progress, None]:
        return following.progress(lambda tell: self._search(asked.search, tell))

    async def _search(self, search: Search, tell: Listener | None = None) -> Results:
        rates, blocked, services = await asyncio.gather(
            self._rates.current(),
            self._blocked(search.persona),
            providers(self.board, SHOP_SERVICE),
        )
        home = self._settings.currency or search.wish.currency
        if rates.table and home is None and search.wish.below is not None:
            home = commonest(_currencies(services), rates.table)
        call = Call(
            wish=for_shops(search.wish, rates.table, home),
            max_age=timedelta(seconds=self._settings.max_age_seconds),
            deadline=self.clock.now() + timedelta(seconds=self._settings.deadline_seconds),
            private=search.private,
        )
        vendors = {
            address: name
            for address, name in shop_names(services).items()
            if name not in blocked.shops and may_serve(services[address], call.wish)
        }

        def relay(delivery: Delivery) -> None:
            if tell:
                exchange = Exchange.among([delivery.offers], rates, home)
                for allowed in lists.unblocked([delivery], blocked):
                    tell(lists.limited(allowed, exchange.understood(search.wish), exchange))

        deliveries = await source_from(self.board, vendors, call, call.wish, relay)
        deliveries = lists.unblocked(deliveries, blocked)
        self._searches += 1
        exchange = Exchange.among((d.offers for d in deliveries), rates, home)
        wish = exchange.understood(search.wish)
        deliveries = [lists.limited(delivery, wish, exchange) for delivery in deliveries]
        return await self._list(Search(persona=search.persona, wish=wish), deliveries, exchange)

    async def _rank(self, rank: Rank, sender: str) -> Results:
        search = Search(persona=rank.persona, wish=rank.wish)
        deliveries = [
            Delivery(ShopReport(name=shop, status="ok", hits=len(offers)), offers)
            for shop, offers in rank.offers.items()
        ]
        deliveries = lists.unblocked(deliveries, await self._blocked(rank.persona))
        rates = await self._rates.current()
        exchange = Exchange.among(rank.offers.values(), rates, self._settings.currency)
        return await self._list(search, deliveries, exchange)

    async def _list(
        self, search: Search, deliveries: Sequence[Delivery], exchange: Exchange
    ) -> Results:
        now = self.clock.now()
        results = await self.database.run(
            lists.compile_list, self._profiles, search, deliveries, exchange, now
        )
        self._separate.hold(results, deliveries, exchange)
        return self._separate.after(results)

    async def _learn(self, feedback: Feedback, sender: str) -> Noted:
        separate = self._separate.of(feedback.search)
        noted = await self.database.run(teaching.learn, self._profiles, feedback, separate)
        if feedback.action == "remove":
            self._separate.remove(feedback.search, feedback.hits)
        self._lessons += 1
        return noted

    async def _recall(self, recall: Recall, sender: str) -> Results:
        results = self._separate.after(await self.database.run(lists.recall, recall))
        blocked = await self._blocked(recall.persona)
        kept = tuple(hit for hit in results.hits if not blocked.count(hit.shop, hit.offer))
        return results.model_copy(update={"hits": kept})

    async def _restore(self, asked: Restore, sender: str) -> Restored:
        restored = await self.database.run(teaching.restore, self._profiles, asked)
        self._separate.restore(restored.search, restored.hits)
        return restored

    async def _explain(self, asked: Explain, sender: str) -> Explanation:
        return await self.database.run(lists.explain, asked, self._separate.of(asked.search))

    async def _show_profile(self, asked: ShowProfile, sender: str) -> Profile:
        return await self.database.run(self._profiles.show, asked.persona)

    async def _correct(self, asked: Correct, sender: str) -> Profile:
        return await self.database.run(teaching.correct, self._profiles, asked, await self._shops())

    async def _set_rule(self, asked: SetRule, sender: str) -> Profile:
        shops = await self._shops()
        return await self.database.run(teaching.set_rule, self._profiles, asked, shops)

    async def _reset(self, asked: ResetProfile, sender: str) -> Profile:
        left = await self.database.run(teaching.reset, self._profiles, asked.persona)
        if left.sharing:
            self._community.withdraw()
        return left

    async def _show_blocks(self, asked: ShowBlocks, sender: str) -> Blocks:
        rules = await self.database.run(store.rules_of, asked.persona)
        return Blocks(rules=tuple(rule for rule in rules if rule.stance == "block"))

    async def _yardstick(self) -> Yardstick:
        if (table := (await self._rates.current()).table) is None:
            return Yardstick()
        used = _currencies(await providers(self.board, SHOP_SERVICE))
        return Yardstick(table=table, home=self._settings.currency or commonest(used, table))

    async def _describe(self, asked: Describe, sender: str) -> Description:
        return await self.database.run(teaching.describe, self._profiles, asked.persona)

    async def _seed(self, asked: Seed, sender: str) -> Done:
        await self.database.run(teaching.seed, self._profiles, asked)
        return Done()

    async def _blocked(self, persona: str) -> Names:
        return Names.under("block", await self.database.run(store.rules_of, persona))

    async def _shops(self) -> list[str]:
        return list(shop_names(await providers(self.board, SHOP_SERVICE)).values())


def _currencies(shops: Mapping[str, Service]) -> list[str | None]:
    return [shop.properties.get("currency") for shop in shops.values()]
