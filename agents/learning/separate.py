"""Hits that their shop's terms keep apart: in its own order, and only in memory, for an hour."""

from collections.abc import Collection, Sequence

from cachetools import TTLCache

from agents.learning.comparing.exchange import Exchange, unit_price
from agents.learning.ranking import MAX_HITS
from behaviours.clock import Clock
from behaviours.sourcing import Delivery
from ontology.shopping import Hit, Results

SECONDS_HELD = 3600
LISTS_HELD = 200


class SeparateHits:
    """By list. Whose list it is has to be checked in the store."""

    def __init__(self, clock: Clock) -> None:
        self._lists: TTLCache[str, tuple[list[Hit], set[int]]] = TTLCache(
            LISTS_HELD, SECONDS_HELD, lambda: clock.now().timestamp()
        )

    def hold(self, results: Results, deliveries: Sequence[Delivery], exchange: Exchange) -> None:
        found = [
            (d.report.name, offer) for d in deliveries if d.report.separate for offer in d.offers
        ]
        hits = [
            Hit(
                id=number,
                group=number,
                shop=shop,
                offer=offer,
                converted=exchange.converted(offer),
                unit_price=unit_price(offer),
                separate=True,
            )
            for number, (shop, offer) in enumerate(found[:MAX_HITS], len(results.hits) + 1)
        ]
        if hits:
            self._lists[results.id] = hits, set()

    def drop(self, searches: Collection[str]) -> None:
        for search in searches:
            self._lists.pop(search, None)

    def of(self, search: str) -> list[Hit]:
        return self._lists.get(search, ([], set()))[0]

    def remove(self, search: str, numbers: Collection[int]) -> None:
        if search in self._lists:
            self._lists[search][1].update(numbers)

    def restore(self, search: str, numbers: Collection[int]) -> None:
        if search in self._lists:
            self._lists[search][1].difference_update(numbers)

    def after(self, results: Results) -> Results:
        hits, removed = self._lists.get(results.id, ([], set()))
        kept = [hit for hit in hits if hit.id not in removed]
        return results.model_copy(update={"hits": (*results.hits, *kept)})
