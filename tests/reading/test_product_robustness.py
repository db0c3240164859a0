"""Whatever the page, the reader gives an offer or says that the page is unreadable."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.vendor.reading.page import Page, Unreadable
from agents.vendor.reading.product import read_product
from tests.reading.product_pages import BUY, NOW, URL, cards, json_ld, offer, page

LD = '<script type="application/ld+json">{}</script>'.format
OVERSIZED = {
    "deep JSON": LD('{"@type":"Product","offers":' + "[" * 200_000),
    "huge JSON": LD(json.dumps([{"@type": "Product", "name": f"P{n}"} for n in range(50_000)])),
    "open quotes": LD('{"Product' + '\\"' * 200_000),
    "open comments": LD('{"Product"' + "/* " * 200_000),
    "circular ids": LD('{"@type":"Product","@id":"a","name":"x","hasVariant":{"@id":"a"}}'),
    "digits": "<p>$" + "9" * 1_000_000 + "</p>",
    "many prices": "<footer>" + "<p>$1.99</p>" * 50_000 + "</footer>",
    "many cards": f"<div>{cards(10_000, BUY)}</div>",
    "many headings": "<h1><i>x</i></h1>" * 20_000,
    "nested properties": "<div itemprop=name itemscope>" * 1500 + "word " * 200_000,
}
KEYS = (
    "@type @id @graph name title offers price lowPrice priceCurrency priceSpecification url image "
    "availability hasVariant variants brand gtin sku shippingDetails shippingRate value centAmount "
    "compare_at_price fractionDigits currency itemOffered availabilityEnds"
)
SCALARS = st.sampled_from(
    ["Product", "Offer", "Desk lamp", "CLP", "1,123456789", "999999999999.999", "\ud800", "//[", ""]
) | st.one_of(st.none(), st.booleans(), st.integers(), st.floats(), st.text(max_size=8))
THINGS = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner)
    ),
    max_leaves=12,
)
FRAGMENTS = (
    "<h1>|</h1>|<b>|</b>|<del>|<p class=price>|<div itemscope itemtype=Product>|</div>|<a href=/x>"
    "|<i itemprop=price>|<i itemprop=offers>|<i itemprop=offers itemscope>|<i itemprop>|<img alt>"
    "|<input type=submit>|<svg>|<template>|<h2>Related|$|€|12|99|,|.|-|+|Brand:|3 bids|Sold out"
    "|Add to cart|Time left:|\0|\xa0|<a class>|<body hidden>|<title>|<select>|<meta content=1>"
)


def read_or_refuse(any_page):
    with suppress(Unreadable):
        reading = read_product(any_page)
        assert reading.offer.price is None or (reading.offer.price > 0 and not reading.candidates)
        for candidate in reading.candidates:
            assert read_product(any_page, candidate.locator).offer.price == candidate.amount


@pytest.mark.parametrize("junk", OVERSIZED.values(), ids=OVERSIZED)
def test_oversized_parts_do_not_hide_the_offer(junk):
    assert offer(f"<p class=price>$60.00</p>{BUY}", head=json_ld(), after=junk).price == 60


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.dictionaries(st.sampled_from(KEYS.split()), THINGS, max_size=6))
def test_any_json(thing):
    text = json.dumps({"@type": "Product", "name": "Desk lamp"} | thing)
    read_or_refuse(page(BUY, head=LD(text)))
    read_or_refuse(page(f"{BUY}<script>{text}</script>"))


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(FRAGMENTS.split("|")), max_size=30), st.binary(max_size=4))
def test_any_markup(fragments, noise):
    read_or_refuse(Page(URL, "".join(fragments).encode() + noise, NOW))
