"""The products that the demo shops sell between them."""

import re
import tomllib
import zlib
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from pathlib import Path


@dataclass(frozen=True)
class Good:
    id: int
    brand: str
    title: str
    dollars: float

    @cached_property
    def words(self) -> str:
        return " " + " ".join(re.findall(r"\w+", self.title.casefold()))

    @property
    def gtin(self) -> str:
        """In the range that GS1 keeps for use inside a shop, so it names no real product."""
        digits = f"20{self.id:010}"
        total = sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(digits))
        return digits + str(-total % 10)


def chance(*keys: object) -> float:
    """A number in [0, 1) that depends only on the keys, so the market keeps no history."""
    return zlib.crc32(str(zlib.crc32(repr(keys).encode()) * 2654435761).encode()) / 2**32


@cache
def all_goods() -> tuple[Good, ...]:
    goods: list[Good] = []
    for family in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["family"]:
        for brand, line, size in product(family["brands"], family["lines"], family["sizes"]):
            dollars = family["price"] * family["sizes"][size]
            dollars *= (0.75 + 0.7 * chance(brand)) * (0.85 + 0.4 * chance(line))
            title = f"{brand} {line} {family['name']}, {size}"
            goods.append(Good(len(goods) + 1, brand, title, dollars))
    return tuple(goods)
