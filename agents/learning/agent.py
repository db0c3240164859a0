"""The learning agent."""

from datetime import timedelta

from agents.learning import lists
from agents.learning.migrations import MIGRATIONS
from agents.learning.settings import LearningSettings
from agents.runtime.agent import Mood, SocietyAgent
from agents.runtime.context import Context
from behaviours.sourcing import Delivery, source
from ontology.protocols import QUERY
from ontology.roles import Role
from ontology.shopping import Feedback, Noted, Rank, Recall, Results, Search
from ontology.sourcing import Call, ShopReport


class LearningAgent(SocietyAgent):
    job = "I search all shops, rank the hits, and learn each persona's taste."
    migrations = MIGRATIONS

    def __init__(self, context: Context, settings: LearningSettings) -> None:
        super().__init__(context)
        self._settings = settings
        self._searches = 0
        self._lessons = 0

    async def setup(self) -> None:
        doors = {Role.PRIVACY}
        self.serve(Search, self._search, doors)
        self.serve(Rank, self._rank, {Role.MONITOR})
        self.serve(Feedback, self._learn, doors)
        self.serve(Recall, self._recall, doors, QUERY)

    def mood(self) -> Mood:
        return Mood(f"ready; searches: {self._searches}, feedback: {self._lessons}")

    def facts(self) -> dict[str, str]:
        return {"learner": lists.LEARNER}

    async def _search(self, search: Search, sender: str) -> Results:
        call = Call(
            wish=search.wish,
            max_age=timedelta(seconds=self._settings.max_age_seconds),
            deadline=self.clock.now() + timedelta(seconds=self._settings.deadline_seconds),
        )
        deliveries = await source(self.board, call)
        self._searches += 1
        return await self.database.run(lists.compile_list, search, deliveries, self.clock.now())

    async def _rank(self, rank: Rank, sender: str) -> Results:
        search = Search(persona=rank.persona, wish=rank.wish)
        deliveries = [
            Delivery(ShopReport(name=shop, status="ok", hits=len(offers)), offers)
            for shop, offers in rank.offers.items()
        ]
        return await self.database.run(lists.compile_list, search, deliveries, self.clock.now())

    async def _learn(self, feedback: Feedback, sender: str) -> Noted:
        noted = await self.database.run(lists.learn, feedback)
        self._lessons += 1
        return noted

    async def _recall(self, recall: Recall, sender: str) -> Results:
        return await self.database.run(lists.recall, recall)
