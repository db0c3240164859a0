"""Tells the owner when a shop joins, or has a module that does not load or no longer fits."""

from collections.abc import Callable, Iterator, Mapping

from behaviours.errors import Setback
from behaviours.periodic import RETRY
from behaviours.registration import all_offering
from behaviours.subscribe import Subscription
from behaviours.supervised import Supervised
from ontology.management import Entries, Service
from ontology.roles import Role
from ontology.sourcing import SHOP_SERVICE


class ShopNews(Supervised):
    def __init__(self, tell: Callable[[str], None]) -> None:
        super().__init__("subscription to the directory")
        self._tell = tell
        self.shops: dict[str, Service] | None = None

    async def run(self) -> None:
        lookup = all_offering(SHOP_SERVICE)
        try:
            async with Subscription(self.board, Role.DIRECTORY, lookup, Entries) as changes:
                async for found in changes:
                    self._compare({str(entry.name): entry.services[0] for entry in found.entries})
        except Setback:
            await self.board.clock.sleep_until(self.board.clock.now() + RETRY)

    def _compare(self, shops: dict[str, Service]) -> None:
        self.runs += 1
        if self.shops is not None:
            for line in news(self.shops, shops):
                self._tell(line)
        self.shops = (self.shops or {}) | shops


def news(known: Mapping[str, Service], present: Mapping[str, Service]) -> Iterator[str]:
    for address, shop in present.items():
        before = known.get(address)
        fault = shop.properties.get("fault")
        if fault and (before is None or fault != before.properties.get("fault")):
            yield f"A module does not load: {fault}"
        elif not fault and (before is None or "fault" in before.properties):
            trouble = "misfit" not in shop.properties and shop.properties.get("trouble")
            yield f"{shop.name} " + (
                f"has joined, but {trouble}" if trouble else "can now be searched."
            )
        elif before and "misfit" in shop.properties.keys() - before.properties.keys():
            yield (
                f"{shop.name} no longer fits its module, {shop.properties['module']}: "
                f"{shop.properties['misfit']}. The general reader stands in until it does."
            )
        elif before and "misfit" in before.properties.keys() - shop.properties.keys():
            yield f"{shop.name} fits its module again."
