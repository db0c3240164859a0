"""Modules on real shop software and on saved pages of real shops."""

from importlib.resources import files

import pytest

from scenarios.benchmarks.modules import search_saved
from scenarios.benchmarks.result_pages import Score, labelled_pages, pairs, score
from tests.shared import shared
from tests.society.support import add_module, search, statuses


@pytest.mark.embedded
async def test_a_django_oscar_shop_is_searched_through_a_module(oscar, society, api):
    module = (files("agents.vendor.modules") / "library" / "oscar.xml").read_text()
    await add_module(society, module.replace("https://oscar.example", oscar))
    hits = (await search(api, "coffee"))["hits"]
    assert {(hit["title"], hit["price"], hit["currency"], hit["availability"]) for hit in hits} == {
        (
            f"Single estate coffee from the high plateau, lot {number}",
            f"{1000 + number}.50",
            "GBP",
            "in_stock" if number else "out_of_stock",
        )
        for number in range(25)
    }
    assert statuses(await search(api, "bicycle")) == {"Oscar shop": "no-hits"}


@pytest.mark.parametrize("shop", ["ebay", "amazon"])
async def test_saved_result_pages_are_read(shop):
    pages = [page for page in labelled_pages(shared("")) if page.shop == shop]
    total = Score()
    for page, offers in zip(pages, await search_saved(pages), strict=True):
        total += score(offers, page.items)
        for offer, item in pairs(offers, page.items):
            assert offer.bids == item.bids
            assert offer.ends_at or not item.time_left
    assert total.labelled > 100
    assert total.f1 >= 0.95
