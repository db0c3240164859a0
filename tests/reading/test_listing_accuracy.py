from decimal import Decimal

import pytest

from agents.vendor.reading.listing import read_listing
from ontology.offers import Offer
from scenarios.benchmarks import result_pages as bench
from tests.shared import shared


@pytest.fixture(scope="module")
def pages():
    return bench.labelled_pages(shared("pages/listing").parents[1])


def test_an_item_counts_once_and_only_with_title_and_price():
    items = [bench.Item(frozenset({title}), Decimal(5), "", None, None) for title in "ab"]
    offers = [
        Offer(title=title, price=price, url="https://shop.example/")
        for title, price in [("A", "5.00"), ("a", "5"), ("b", "6")]
    ]
    assert bench.score(offers, items) == bench.Score(right=1, read=3, labelled=2)
    assert bench.score(offers, items).f1 == 0.4


def test_real_pages(pages):
    total = bench.Score()
    for labelled in pages:
        offers = read_listing(labelled.page).offers
        score = bench.score(offers, labelled.items)
        total += score
        assert score.f1 >= 0.88, labelled.name
        for offer, item in bench.pairs(offers, labelled.items):
            assert (offer.url, offer.bids) == (item.url, item.bids)
            assert bool(offer.ends_at) == bool(item.time_left)
            assert offer.currency in (labelled.currency, None)
            assert offer.image
    assert total.f1 >= 0.98


def test_real_pages_without_telling_class_names(pages):
    assert bench.score_of(map(bench.scrambled, pages)).f1 >= 0.97


@pytest.mark.parametrize("count", [1, 2, 3])
def test_real_pages_with_few_results(pages, count):
    short = list(bench.shortened(pages, count))
    assert len(short) >= 12
    assert bench.score_of(short).f1 >= 0.9
