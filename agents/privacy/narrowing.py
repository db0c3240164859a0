"""Narrows and reorders a list that has been ranked, without asking the shops again."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, Field

from ontology.content import Text
from ontology.offers import Amount, ShopKind
from ontology.shopping import Hit


class Narrowing(BaseModel):
    shop: Text | None = None
    kind: ShopKind | None = None
    in_stock: bool = False
    at_most: Amount | None = Field(None, description="The highest total, converted if it can be.")
    order: Literal["taste", "total", "unit", "ending"] = "taste"

    def apply(self, hits: Iterable[Hit]) -> tuple[Hit, ...]:
        kept = [hit for hit in hits if self._admits(hit)]
        # Separate hits stay last, in their shop's own order, as its terms ask.
        ranked = self._ordered([hit for hit in kept if not hit.separate])
        return (*ranked, *(hit for hit in kept if hit.separate))

    def _admits(self, hit: Hit) -> bool:
        total = (hit.converted or hit.offer).total
        return (
            self.shop in (None, hit.shop)
            and self.kind in (None, "auction" if is_auction(hit) else "store")
            and not (self.in_stock and hit.offer.availability == "out_of_stock")
            and (self.at_most is None or (total is not None and total <= self.at_most))
        )

    def _ordered(self, hits: list[Hit]) -> Sequence[Hit]:
        match self.order:
            case "total":
                return [hit for run in by_total(hits) for hit in run]
            case "unit":
                return _by_unit_price(hits)
            case "ending":
                return sorted(hits, key=lambda hit: (not hit.offer.ends_at, hit.offer.ends_at))
        return hits


def is_auction(hit: Hit) -> bool:
    return hit.offer.bids is not None or hit.offer.ends_at is not None


def by_total(hits: Iterable[Hit]) -> list[list[Hit]]:
    """Cheapest first, in a run for each currency that cannot be compared with the others."""
    runs: dict[str | None, list[Hit]] = defaultdict(list)
    for hit in hits:
        runs[None if hit.offer.price is None else (hit.converted or hit.offer).currency].append(hit)
    return [
        sorted(runs[code], key=lambda hit: (hit.converted or hit.offer).total or 0)
        for code in sorted(runs, key=lambda code: code is None)
    ]


def _by_unit_price(hits: Sequence[Hit]) -> list[Hit]:
    """In a run for each unit and currency, the longest first. Hits with no unit price follow."""
    runs: dict[tuple[str, str | None], list[tuple[Decimal, Hit]]] = defaultdict(list)
    for hit in hits:
        if unit := hit.unit_price:
            rate = hit.converted.price / hit.offer.price if hit.converted and hit.offer.price else 1
            runs[unit.per, (hit.converted or hit.offer).currency].append((unit.price * rate, hit))
    longest_first = sorted(runs.values(), key=len, reverse=True)
    priced = [hit for run in longest_first for _, hit in sorted(run, key=lambda pair: pair[0])]
    return priced + [hit for hit in hits if not hit.unit_price]
