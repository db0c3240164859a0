"""What a Merchant feed costs to read and to search, and how soon a runaway expression is ended."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

from lxml import etree

from agents.vendor.modules.extraction import read_results
from agents.vendor.modules.loader import load
from agents.vendor.modules.matching import matching
from agents.vendor.modules.workers import TooCostly, load_safely, read_safely
from agents.vendor.reading.page import Page
from behaviours.clock import Clock
from scenarios.market.platforms.feeds import MerchantFeed

RUNAWAY = b"""<shop name="Runaway"><form action="http://shop.example/{query}"/>
<hits xpath="//*[count(//*[count(//*[count(//*) > 0]) > 0]) > 0]"><title css="a"/><url css="a"/>
</hits></shop>"""


def run(data: Path) -> list[tuple[str, str]]:
    return [*_feed(3000), *_feed(30_000), asyncio.run(_runaway())]


def _feed(count: int) -> list[tuple[str, str]]:
    shop = MerchantFeed(Clock())
    shop.url = "http://shop.example"
    items = "".join(f"<item>{item}</item>" for item in islice(cycle(shop.items()), count))
    feed = f'<rss xmlns:g="http://base.google.com/ns/1.0"><channel>{items}</channel></rss>'.encode()
    module, page = load(shop.module().encode()), Page(shop.url, feed, shop.clock.now())
    offers = read_results(module, page).offers
    assert len(offers) == count
    parsing = _cpu(lambda: etree.fromstring(feed))
    reading = _cpu(lambda: read_results(module, page))
    searching = _cpu(lambda: matching(offers, "desk lamp"))
    what = f"feed of {count:,} items, {len(feed) / 10**6:.1f} MB"
    return [
        (f"{what}: reading", f"{reading:.2f} s CPU, {reading / parsing:.0f} x lxml's parsing"),
        (f"{what}: each new query", f"{searching * 1000:.0f} ms CPU"),
    ]


async def _runaway() -> tuple[str, str]:
    module = await load_safely(RUNAWAY)
    began = time.perf_counter()
    with suppress(TooCostly):
        await read_safely(module, Page("http://shop.example/", b"<p>" * 2000, Clock().now()), "")
    return "a runaway XPath is ended after", f"{time.perf_counter() - began:.1f} s"


def _cpu(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began
