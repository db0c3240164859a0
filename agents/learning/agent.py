"""The learning agent."""

from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

from agents.learning import lists
from agents.learning.comparing.exchange import Exchange, commonest, for_shops
from agents.learning.comparing.rates import RateDesk
from agents.learning.migrations import MIGRATIONS
from agents.learning.separate import SeparateHits
from agents.learning.settings import LearningSettings
from agents.runtime.agent import Mood, SocietyAgent
from agents.runtime.context import Context
from agents.runtime.settings import NetworkSettings
from behaviours.registration import providers
from behaviours.sourcing import Delivery, source
from ontology.comparing import FetchRates, GiveRates, ShowRates
from ontology.protocols import QUERY
from ontology.roles import Role
from ontology.shopping import Feedback, Noted, Rank, Recall, Results, Search
from ontology.sourcing import SHOP_SERVICE, Call, ShopReport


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
        self._searches = 0
        self._lessons = 0

    async def setup(self) -> None:
        await self._rates.open()
        doors = {Role.PRIVACY}
        self.serve(Search, self._search, doors)
        self.serve(Rank, self._rank, {Role.MONITOR})
        self.serve(Feedback, self._learn, doors)
        self.serve(Recall, self._recall, doors, QUERY)
        self.serve(ShowRates, lambda *_: self._rates.current(), doors, QUERY)
        self.serve(GiveRates, lambda given, _: self._rates.give(given.table, "your table"), doors)
        self.serve(FetchRates, lambda *_: self._rates.fetch(), doors)

    def mood(self) -> Mood:
        return Mood(f"ready; searches: {self._searches}, feedback: {self._lessons}")

    def facts(self) -> dict[str, str]:
        return {"learner": lists.LEARNER}

    async def _search(self, search: Search, sender: str) -> Results:
        rates, home = await self._rates.current(), self._settings.currency
        home = home or search.wish.currency
        if rates.table and home is None and search.wish.below is not None:
            shops = (await providers(self.board, SHOP_SERVICE)).values()
            home = commonest((shop.properties.get("currency") for shop in shops), rates.table)
        call = Call(
            wish=for_shops(search.wish, rates.table, home),
            max_age=timedelta(seconds=self._settings.max_age_seconds),
            deadline=self.clock.now() + timedelta(seconds=self._settings.deadline_seconds),
        )
        deliveries = await source(self.board, call)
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
        rates = await self._rates.current()
        exchange = Exchange.among(rank.offers.values(), rates, self._settings.currency)
        return await self._list(search, deliveries, exchange)

    async def _list(
        self, search: Search, deliveries: Sequence[Delivery], exchange: Exchange
    ) -> Results:
        now = self.clock.now()
        results = await self.database.run(lists.compile_list, search, deliveries, exchange, now)
        self._separate.hold(results, deliveries, exchange)
        return self._separate.after(results)

    async def _learn(self, feedback: Feedback, sender: str) -> Noted:
        noted = await self.database.run(lists.learn, feedback, self._separate.of(feedback.search))
        if feedback.action == "remove":
            self._separate.remove(feedback.search, feedback.hits)
        self._lessons += 1
        return noted

    async def _recall(self, recall: Recall, sender: str) -> Results:
        return self._separate.after(await self.database.run(lists.recall, recall))
