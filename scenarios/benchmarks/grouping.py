"""Pair precision and recall of grouping by title, and its cost."""

import json
import random
import re
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from decimal import Decimal
from itertools import combinations
from pathlib import Path

from agents.learning.comparing.exchange import unit_price
from agents.learning.comparing.grouping import groups
from agents.learning.comparing.titles import read_title
from agents.learning.comparing.units import contents
from ontology.offers import Offer
from scenarios.market.goods import Good, all_goods

Found = list[tuple[str, Offer]]
PAGES = {"L": "ldlc-2026", "M": "materielnet-2026", "R": "rueducommerce-2026"}
# Model-labelled, by page and position from 1. Every other listing there is a product of its own.
SAME = (
    "L2 L13, L4 R11, L6 R17, L7 R5 R6, L9 R18, L14 R25, L20 R30, L31 R13, R7 R8, R15 R48, R20 R22, "
    "R21 R23, R26 R27, R32 R34, M1 M2, M9 M19, M10 M17, M15 M18, M24 M25 M26"
)
# A shop's habits, as a pattern and what it writes instead.
_HABITS = (
    (r"(\d) (g|kg|l|cm)\b", r"\1\2"),
    (r"\b1 kg", "1000 g"),
    (r"\b(250|500) g", r"0,\1 kg"),
    (r"(\d)GB", r"\1 Go"),
    (r"(\d) inch", r'\1"'),
    (r"(\d+) pack", r"Pack of \1"),
    (r"\b([A-Z])(\d\d+)", r"\1-\2"),
    ("-", " "),
    (" & ", " and "),
    ("Grey", "Gray"),
    ("Black", "Schwarz"),
    (r"(.*), (.*)", r"\2 - \1"),
    ("^", "NEW "),
    ("$", " | Free Shipping"),
    (r" (Headphones|Keyboard|Camera)\b", ""),
)
_EMBELLISHMENTS = ("Premium Quality", "Great Gift", "Top Rated", "2027 Range")
_LOOK_ALIKES = ("Case for {}", "{} Pro", "2 x {}", "{} Spare Parts", "{} (3 pack)")


def run(data: Path) -> list[tuple[str, str]]:
    found, truth = simulated()
    rows = [("simulated titles", _figures(found, truth))]
    if (labelled := data / "pages/listing/expected.json").exists():
        rows.append(("real titles", _figures(*real(labelled, by_shop=True))))
        rows.append(
            (
                "real titles, pairs across shops",
                _figures(*real(labelled, by_shop=True), across=True),
            )
        )
        rows.append(("real titles, each as its own shop", _figures(*real(labelled, by_shop=False))))
    return rows + [(f"{n:,} unseen titles, CPU", _cost(found[:n])) for n in (200, 1000, 10_000)]


def simulated(seed: int = 0, shops: int = 6) -> tuple[Found, list[Hashable]]:
    """The demo's goods with no GTIN or brand field, among look-alikes at the same price."""
    chance = random.Random(seed)
    habits = [chance.sample(_HABITS, 6) for _ in range(shops)]
    found: Found = []
    truth: list[Hashable] = []
    for good in all_goods():
        for shop in chance.sample(range(shops), 4):
            form = chance.choice(_LOOK_ALIKES) if chance.random() < 0.15 else "{}"
            found.append((str(shop), _listed(good, form, habits[shop], chance)))
            truth.append((good.id, form))
    return found, truth


def _listed(good: Good, form: str, habits: list[tuple[str, str]], chance: random.Random) -> Offer:
    title = good.title
    for pattern, instead in habits:
        title = re.sub(pattern, instead, title)
    if chance.random() < 0.1:
        title += f" {chance.choice(_EMBELLISHMENTS)}"
    price = Decimal(f"{good.dollars * chance.uniform(0.8, 1.2):.2f}")
    return Offer(title=form.format(title), url="https://shop.example/", price=price)


def real(labelled: Path, *, by_shop: bool) -> tuple[Found, list[Hashable]]:
    """As its own shop, a listing loses the protection of being in one shop with its near-misses."""
    pages = json.loads(labelled.read_text("utf-8"))
    products = {name: same for same in SAME.split(", ") for name in same.split()}
    found: Found = []
    truth: list[Hashable] = []
    for letter, page in PAGES.items():
        for position, item in enumerate(pages[page]["items"], 1):
            name = f"{letter}{position}"
            offer = Offer(title=item["title"], url=item["url"], price=item["price"])
            found.append((page if by_shop else name, offer))
            truth.append(products.get(name, name))
    return found, truth


def pair_counts(
    found: Found, truth: Sequence[Hashable], *, across: bool = False
) -> tuple[int, int, int]:
    """Pairs that were rightly merged, that were merged, and that should have been."""
    merged, same = _pairs(groups(found)), _pairs(truth)
    if across:
        merged, same = (
            {(a, b) for a, b in ps if found[a][0] != found[b][0]} for ps in (merged, same)
        )
    return len(merged & same), len(merged), len(same)


def _pairs(labels: Sequence[Hashable]) -> set[tuple[int, int]]:
    members = defaultdict(list)
    for index, label in enumerate(labels):
        members[label].append(index)
    return {pair for group in members.values() for pair in combinations(group, 2)}


def _figures(found: Found, truth: Sequence[Hashable], *, across: bool = False) -> str:
    right, merged, same = pair_counts(found, truth, across=across)
    return (
        f"precision {right / merged:.3f} of {merged:,} pairs, recall {right / same:.3f} of {same:,}"
    )


def _cost(found: Found) -> str:
    def work() -> object:
        read_title.cache_clear()
        contents.cache_clear()
        return groups(found), [unit_price(offer) for _, offer in found]

    return f"{min(_seconds(work) for _ in range(5)) * 1000:.1f} ms"


def _seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began
