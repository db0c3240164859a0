"""Accuracy and speed of the general product-page reader, on saved pages of real shops."""

import gzip
import json
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from decimal import Decimal
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from zlib import crc32

from agents.vendor.reading.page import Page, Unreadable
from agents.vendor.reading.prices import Locale, read_price
from agents.vendor.reading.product import read_product
from ontology.offers import Offer

_ROUNDS = 5
_DETAILS = ("brand", "sku", "gtin")
_MARKUP = re.compile(
    rb"<script.*?</script>|item(?:prop|scope|type)|(?:og|product):(?:price|sale_price|availability)",
    re.DOTALL | re.IGNORECASE,
)


@dataclass(frozen=True)
class Example:
    page: Page
    shop: str
    # The acceptable prices: none if the page has no price, None if it is not labelled.
    prices: list[Decimal] | None
    availability: str
    source: str
    # For brand, SKU and GTIN, the acceptable values, where there is a label.
    details: dict[str, list[str]]


@dataclass
class Score:
    pages: int = 0
    priced: int = 0
    right: int = 0
    wrong: int = 0
    stock_right: int = 0

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.right + self.wrong + self.priced)

    def __str__(self) -> str:
        return (
            f"price F1 {self.f1:.3f} ({self.right} of {self.priced} right, {self.wrong} wrong), "
            f"stock {self.stock_right} of {self.pages}"
        )


def run(data: Path) -> list[tuple[str, str]]:
    examples = load(data)
    pages = [example.page for example in examples]
    extruct = import_module("extruct")
    syntaxes = ["json-ld", "microdata", "opengraph"]
    ours, theirs = _cpu_per_page(
        pages, _read, lambda page: extruct.extract(page.body, syntaxes=syntaxes, errors="ignore")
    )
    typical = [p for p in pages if b"ld+json" in p.body and 100_000 < len(p.body) < 200_000]
    (light,) = _cpu_per_page(typical, _read)
    right, total = score_price_texts(data)
    return [
        ("All pages", str(score(examples))),
        ("Zyte's pages", str(score([e for e in examples if e.source == "zyte-benchmark"]))),
        ("Second half of the shops", str(score(second_half(examples)))),
        ("Without markup or scripts", str(score(examples, without_markup))),
        ("Without those or meaningful class names", str(score(examples, without_names))),
        *(
            (f"Right {field}", "{} of {}".format(*score_detail(examples, field)))
            for field in _DETAILS
        ),
        ("Price texts read right", f"{right} of {total}"),
        ("CPU per page", f"{ours:.2f} ms"),
        ("CPU per page, extruct with three syntaxes", f"{theirs:.2f} ms"),
        ("Ratio to extruct", f"{ours / theirs:.2f}"),
        ("CPU per page of 100 to 200 KB with JSON-LD", f"{light:.2f} ms"),
    ]


def load(data: Path) -> list[Example]:
    folder = data / "pages" / "product"
    examples = []
    for name, label in json.loads((folder / "expected.json").read_bytes()).items():
        body = gzip.decompress((folder / f"{name}.html.gz").read_bytes())
        page = Page(label["url"], body, datetime.now(UTC), "utf-8")
        prices = label.get("price_corrected", label["price"])
        amounts = None if prices is None else [Decimal(price) for price in prices]
        details = {field: label[field] for field in _DETAILS if label.get(field)}
        examples.append(
            Example(page, label["shop"], amounts, label["availability"], label["source"], details)
        )
    return examples


def second_half(examples: list[Example]) -> list[Example]:
    """Every other shop, in the order of their names' hashes."""
    shops = sorted({e.shop for e in examples}, key=lambda shop: sha256(shop.encode()).digest())
    return [example for example in examples if example.shop in shops[1::2]]


def score(examples: list[Example], alter: Callable[[Page], Page] = lambda page: page) -> Score:
    result = Score(pages=len(examples))
    for example in examples:
        offer = _read(alter(example.page))
        result.priced += bool(example.prices)
        if offer is None:
            continue
        result.stock_right += offer.availability == example.availability
        if offer.price is not None and example.prices is not None:
            result.right += offer.price in example.prices
            result.wrong += offer.price not in example.prices
    return result


def score_detail(examples: list[Example], field: str) -> tuple[int, int]:
    """How many pages give a labelled value, apart from case, and how many have a label."""
    labelled = [example for example in examples if field in example.details]
    right = 0
    for example in labelled:
        value = getattr(_read(example.page), field, None) or ""
        right += value.lower() in {label.strip().lower() for label in example.details[field]}
    return right, len(labelled)


def score_price_texts(data: Path) -> tuple[int, int]:
    rows = [json.loads(row) for row in (data / "pages" / "prices.jsonl").read_bytes().splitlines()]
    right = 0
    for row in rows:
        price = read_price(row["raw"] or "", Locale())
        right += (price.amount if price else 0) == Decimal(row["amount"] or 0)
    return right, len(rows)


def without_markup(page: Page) -> Page:
    return replace(page, body=_MARKUP.sub(b"", page.body))


def without_names(page: Page) -> Page:
    """As a site looks whose build tool hashes its class names."""

    def hashed(match: re.Match[bytes]) -> bytes:
        return b'%b="%b"' % (match[1], b" ".join(b"c%d" % crc32(n) for n in match[2].split()))

    return replace(page, body=re.sub(rb'(class|id)="([^"]*)"', hashed, without_markup(page).body))


def _read(page: Page) -> Offer | None:
    with suppress(Unreadable):
        return read_product(page).offer
    return None


def _cpu_per_page(pages: list[Page], *readers: Callable[[Page], object]) -> list[float]:
    """Milliseconds in each reader's best round. They take turns, so both meet the same load."""
    best = [float("inf")] * len(readers)
    for _ in range(_ROUNDS):
        for place, reader in enumerate(readers):
            start = time.process_time()
            for page in pages:
                reader(page)
            best[place] = min(best[place], (time.process_time() - start) / len(pages) * 1000)
    return best
