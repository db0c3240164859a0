"""Floors on the accuracy over real shops' pages."""

import gzip
import json

import pytest

from agents.vendor.reading.page import Page, Unreadable
from agents.vendor.reading.product import read_product
from scenarios.benchmarks.product_pages import (
    load,
    score,
    score_detail,
    without_markup,
    without_names,
)
from scenarios.benchmarks.result_pages import offers_on
from tests.reading.product_pages import NOW
from tests.shared import DATA, shared


@pytest.fixture(scope="module")
def examples():
    shared("pages/product")
    return load(DATA)


def test_prices_and_stock(examples):
    result = score(examples)
    assert result.f1 >= 0.98
    assert result.wrong == 0
    assert result.stock_right >= 0.95 * result.pages


@pytest.mark.parametrize("alter", [without_markup, without_names])
def test_the_visible_page_alone_is_right_or_silent(examples, alter):
    result = score(examples, alter)
    assert result.f1 >= 0.9
    assert result.wrong <= 1


@pytest.mark.parametrize(("field", "least"), [("brand", 42), ("sku", 40), ("gtin", 2)])
def test_details(examples, field, least):
    assert score_detail(examples, field)[0] >= least


def test_product_pages_are_seldom_taken_for_lists(examples):
    assert sum(len(offers_on(example.page)) > 1 for example in examples) <= 2


def test_result_pages_are_not_product_pages():
    folder = shared("pages/listing")
    for name, label in json.loads((folder / "expected.json").read_bytes()).items():
        body = gzip.decompress((folder / f"{name}.html.gz").read_bytes())
        with pytest.raises(Unreadable):
            read_product(Page(label["url"], body, NOW, "utf-8"))
