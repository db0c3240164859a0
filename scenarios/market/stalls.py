"""What each demo shop has on offer at a given time."""

import re
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import cached_property

from scenarios.market.goods import Good, all_goods, chance

_EPOCH = datetime(2020, 1, 1, tzinfo=UTC)
PER_DOLLAR = {"USD": 1.0, "EUR": 0.92, "GBP": 0.79}


@dataclass(frozen=True)
class Lot:
    id: str
    good: Good
    price: Decimal
    shipping: Decimal
    was_price: Decimal | None = None
    in_stock: bool = True
    used: bool = False
    bids: int | None = None
    ends_at: datetime | None = None


@dataclass
class Stall:
    key: str
    name: str
    currency: str
    seconds: float  # how long it takes to answer
    share: float  # of all goods that it carries
    auction: bool = False
    seed: int = 0
    # What scenarios change: how it behaves (see server.TROUBLES), and single lots by good.
    trouble: str | None = None
    changes: dict[int, dict[str, object]] = field(default_factory=dict)

    @cached_property
    def goods(self) -> list[Good]:
        """In the shop's own order of relevance."""
        carried = [good for good in all_goods() if self._chance("carries", good.id) < self.share]
        return sorted(carried, key=lambda good: self._chance("order", good.id))

    def find(self, query: str) -> list[Good]:
        words = [" " + word.removesuffix("s") for word in re.findall(r"\w+", query.casefold())]
        found = self.goods if words else []
        for word in words:
            found = [good for good in found if word in good.words]
        return found

    def lot(self, good: Good, now: datetime) -> Lot:
        usual = good.dollars * PER_DOLLAR[self.currency] * (0.9 + self._chance("dear", good.id) / 4)
        lot = self._auctioned(good, usual, now) if self.auction else self._shelved(good, usual, now)
        return replace(lot, **self.changes.get(good.id, {}))  # type: ignore[arg-type]

    def _shelved(self, good: Good, usual: float, now: datetime) -> Lot:
        """Every three days, each on its own phase, a good may go on sale or sell out."""
        spell = int((now - _EPOCH) / timedelta(days=3) + self._chance("phase", good.id))
        luck = self._chance("spell", good.id, spell)
        on_sale = luck < 0.15
        return Lot(
            id=str(good.id),
            good=good,
            price=_price_tag(usual * (0.7 + luck) if on_sale else usual),
            shipping=Decimal(0 if usual > 40 else "3.95"),
            was_price=_price_tag(usual) if on_sale else None,
            in_stock=luck < 0.95,
        )

    def _auctioned(self, good: Good, usual: float, now: datetime) -> Lot:
        """Each auction runs for days, draws most bids near its end, and is then listed anew."""
        length = timedelta(days=1 + int(5 * self._chance("length", good.id)))
        start = _EPOCH + timedelta(minutes=int(7200 * self._chance("phase", good.id)))
        run, elapsed = divmod(now - start, length)
        bids = int(24 * self._chance("interest", good.id, run) * (elapsed / length) ** 2)
        return Lot(
            id=f"{good.id}-{run}",
            good=good,
            price=Decimal(f"{usual * (0.35 + 0.03 * bids):.2f}"),
            shipping=Decimal("4.50"),
            used=usual > 20,
            bids=bids,
            ends_at=start + (run + 1) * length,
        )

    def _chance(self, *keys: object) -> float:
        return chance(self.seed, self.key, *keys)


def _price_tag(amount: float) -> Decimal:
    return Decimal(max(round(amount * 2), 1)) / 2 - Decimal("0.01")


def demo_stalls(seed: int = 0) -> list[Stall]:
    return [
        Stall("larder", "Larder & Lamp", "USD", 0.04, 0.7, seed=seed),
        Stall("kranich", "Kaufhaus Kranich", "EUR", 0.12, 0.5, seed=seed),
        Stall("thistle", "Thrifty Thistle", "GBP", 0.02, 0.5, seed=seed),
        Stall("gavel", "Gavel Garden", "USD", 0.08, 0.2, auction=True, seed=seed),
        Stall("hammer", "Old Hammer", "GBP", 0.2, 0.12, auction=True, seed=seed),
    ]
