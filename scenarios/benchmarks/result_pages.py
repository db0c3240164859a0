"""How well result pages are read, on saved pages whose items are labelled."""

import gzip
import json
import re
import time
import unicodedata
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from decimal import Decimal
from html.parser import HTMLParser
from pathlib import Path
from statistics import mean

from agents.vendor.reading.document import parse
from agents.vendor.reading.listing import read_listing
from agents.vendor.reading.page import Page, Unreadable
from ontology.offers import Offer

# The labels give time left, never a date, so any moment will do.
FETCHED_AT = datetime(2026, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Item:
    titles: frozenset[str]
    price: Decimal | None
    url: str
    bids: int | None
    time_left: str | None

    def matches(self, offer: Offer) -> bool:
        return offer.price == self.price and _plain(offer.title) in self.titles


@dataclass(frozen=True)
class LabelledPage:
    name: str
    shop: str
    currency: str
    page: Page
    items: tuple[Item, ...]


@dataclass(frozen=True)
class Score:
    right: int = 0
    read: int = 0
    labelled: int = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(
            self.right + other.right, self.read + other.read, self.labelled + other.labelled
        )

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.read + self.labelled) if self.read + self.labelled else 1.0


def labelled_pages(data: Path) -> list[LabelledPage]:
    folder = data / "pages" / "listing"
    pages = []
    for name, label in json.loads((folder / "expected.json").read_bytes()).items():
        body = gzip.decompress((folder / f"{name}.html.gz").read_bytes())
        items = tuple(
            Item(
                frozenset(_plain(item[key]) for key in ("title", "title_alt") if item.get(key)),
                Decimal(item["price"]) if item["price"] else None,
                item["url"],
                item.get("bids"),
                item.get("time_left"),
            )
            for item in label["items"]
        )
        page = Page(label["url"], body, FETCHED_AT, "utf-8")
        pages.append(LabelledPage(name, label["shop"], label["currency"], page, items))
    return pages


def pairs(offers: Iterable[Offer], items: Sequence[Item]) -> list[tuple[Offer, Item]]:
    """Offers with the item whose title and price they have. An item is used once."""
    left, found = list(items), []
    for offer in offers:
        if item := next((item for item in left if item.matches(offer)), None):
            left.remove(item)
            found.append((offer, item))
    return found


def score(offers: Sequence[Offer], items: Sequence[Item]) -> Score:
    """Its `f1` is the item F1. Scores of several pages can be added."""
    return Score(len(pairs(offers, items)), len(offers), len(items))


def offers_on(page: Page) -> Sequence[Offer]:
    try:
        return read_listing(page).offers
    except Unreadable:
        return ()


def scrambled(labelled: LabelledPage) -> LabelledPage:
    """With class names and ids that say nothing, as a build tool would make them."""

    def hashed(attribute: re.Match[bytes]) -> bytes:
        names = (b"x%08x" % zlib.crc32(name) for name in attribute[2].split())
        return b'%b="%b"' % (attribute[1], b" ".join(names))

    body = re.sub(rb'\b(class|id)="([^"]*)"', hashed, labelled.page.body)
    return replace(labelled, page=replace(labelled.page, body=body))


def shortened(pages: Iterable[LabelledPage], count: int) -> Iterator[LabelledPage]:
    """With only the first results left in, of those pages whose cards a selector tells exactly."""
    for labelled in pages:
        selector = read_listing(labelled.page).card_selector
        tree = parse(labelled.page).tree
        if selector and len(cards := tree.css(selector)) == len(labelled.items):
            for card in cards[count:]:
                card.decompose()
            page = replace(labelled.page, body=(tree.html or "").encode())
            yield replace(labelled, page=page, items=labelled.items[:count])


def score_of(pages: Iterable[LabelledPage]) -> Score:
    return sum((score(offers_on(labelled.page), labelled.items) for labelled in pages), Score())


def run(data: Path) -> list[tuple[str, str]]:
    pages = labelled_pages(data)
    shops: dict[str, Score] = {}
    right: Counter[str] = Counter()
    for labelled in pages:
        offers = offers_on(labelled.page)
        shops[labelled.shop] = shops.get(labelled.shop, Score()) + score(offers, labelled.items)
        for offer, item in pairs(offers, labelled.items):
            right.update(link=offer.url == item.url, bids=offer.bids == item.bids)
    total = sum(shops.values(), Score())
    reading = _cpu(offers_on, pages)
    one_pass = _cpu(lambda page: HTMLParser().feed(page.body.decode(errors="replace")), pages)
    return [
        (f"Item F1, {total.labelled} items on {len(pages)} pages", f"{total.f1:.3f}"),
        (f"Item F1, mean of {len(shops)} shops", f"{mean(s.f1 for s in shops.values()):.3f}"),
        *((f"Item F1, {shop}", f"{shops[shop].f1:.3f}") for shop in sorted(shops)),
        *(
            (f"Right items with the right {key}", f"{n} of {total.right}")
            for key, n in right.items()
        ),
        ("Item F1, class names scrambled", f"{score_of(map(scrambled, pages)).f1:.3f}"),
        *(
            (f"Item F1, list cut to {n}", f"{score_of(shortened(pages, n)).f1:.3f}")
            for n in (1, 2, 3)
        ),
        ("CPU per page", f"{reading * 1000:.0f} ms"),
        ("CPU per page, in passes of html.parser", f"{reading / one_pass:.2f}"),
    ]


def _cpu(work: Callable[[Page], object], pages: Sequence[LabelledPage]) -> float:
    started = time.process_time()
    for labelled in pages:
        work(labelled.page)
    return (time.process_time() - started) / len(pages)


def _plain(title: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", title).casefold().split())
