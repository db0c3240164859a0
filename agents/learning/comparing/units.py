"""How much of a thing an offer holds, where a price per unit means something."""

from decimal import Decimal
from functools import lru_cache

from agents.learning.comparing.titles import PIECES, Title, read_title
from agents.learning.comparing.words import LENGTHS, LIQUIDS, SOLIDS, VESSELS, WHOLES
from ontology.comparing import Unit

_THOUSANDS: dict[str, Unit] = {"g": "kg", "ml": "l", "mm": "m"}
# Left over from a count that was not understood, as in "triple pack".
_UNCOUNTED = {"x", "pack", "multipack", "twin", "doppelpack", "bundle", "lot", "plus"}


@lru_cache(maxsize=4096)
def contents(text: str) -> tuple[Decimal, Unit] | None:
    title = read_title(text)
    amounts = {unit: Decimal(str(amount)) for amount, unit in title.quantities if amount}
    if not amounts or len(amounts) < len(title.quantities):  # "250 g / 500 g" is a choice
        return None
    if title.words & _UNCOUNTED:
        return None
    count = amounts.get(PIECES, Decimal(1))
    measures = [unit for unit in _THOUSANDS if unit in amounts and _sold_by(unit, title)]
    if len(measures) == 1 and (count == 1 or title.multiplied):
        return amounts[measures[0]] * count / 1000, _THOUSANDS[measures[0]]
    # In "20 x 30 cm" and "2 x 16 GB", the first number counts nothing that is sold singly.
    if title.words & WHOLES or title.multiplied:
        return None
    if amounts.get("pair", 0) > 1:
        return amounts["pair"], "pair"
    return (count, "piece") if count > 1 else None


def _sold_by(unit: str, title: Title) -> bool:
    amount = next(quantity.amount for quantity in title.quantities if quantity.unit == unit)
    if title.words & VESSELS or {"water", "bottle"} <= title.words:
        return False
    if unit == "mm":
        return amount >= 1000 and bool(title.words & LENGTHS)
    if unit == "g" and amount <= 5 and not title.multiplied:  # 4G and 5G
        return False
    return title.multiplied or bool(title.words & LIQUIDS or (unit == "g" and title.words & SOLIDS))
