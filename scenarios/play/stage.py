"""The running society, market and owner that a scenario's steps act on."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from behaviours.clock import SteppedClock
from scenarios.market.market import DemoSociety
from scenarios.market.server import ShopServer
from scenarios.person import Person
from scenarios.play.script import BadScript
from scenarios.proxies import LocalProxy

OPENING_TIME = datetime(2027, 3, 1, 9, tzinfo=UTC)


class Unmet(Exception):
    """An expectation failed."""


class Stage:
    def __init__(
        self, society: DemoSociety, clock: SteppedClock, owner: Person, show: Callable[[str], None]
    ) -> None:
        self.society = society
        self.owner = owner
        self.show = show
        # What the owner has heard since the latest thing that anybody did.
        self.heard: list[str] = []
        self.lists: list[list[str]] = []
        self.proxies: list[LocalProxy] = []
        self._clock = clock
        self._story_time = OPENING_TIME

    def shop(self, key: str) -> ShopServer:
        if key.lower() not in self.society.market:
            raise BadScript(f"there is no shop {key}; there are {', '.join(self.society.market)}")
        return self.society.market[key.lower()]

    def with_real_addresses(self, text: str) -> str:
        for key, shop in self.society.market.items():
            text = text.replace(f"http://{key}.example", shop.url)
        return text

    def hear(self, sender: str, text: str) -> None:
        for key, shop in self.society.market.items():  # ports differ from run to run
            text = text.replace(shop.url.removeprefix("http://"), f"{key}.example")
        self.heard.append(text)
        speaker = "shopfolk" if sender == "privacy" else sender
        self.show(f"{speaker}> " + text.replace("\n", "\n  "))

    async def let_pass(self, duration: timedelta) -> None:
        """The clock also runs by itself, so it is set to the story's time, not moved by a step."""
        self._story_time += duration
        self._clock.advance(max(self._story_time - self._clock.now(), timedelta(0)))
        await self.settle()

    async def settle(self) -> None:
        """Waits until the society is at rest and all that it said has reached the owner."""
        await self.society.settle()
        for link in (self.society.agents["privacy"].client, self.owner.link):
            await link.round_trip()
            await link.round_trip()
        while not self.owner.news.empty():
            heard = self.owner.news.get_nowait()
            self.hear(heard.sender, heard.text)
