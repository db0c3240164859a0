import json
from datetime import timedelta
from decimal import Decimal
from pathlib import Path

import pytest

from agents.vendor.reading.page import Unreadable
from agents.vendor.reading.product import read_product
from tests.reading.product_pages import BUY, NOW, URL, cards, json_ld, offer, page, raw

CASES = json.loads((Path(__file__).parent / "product_cases.json").read_bytes())
PRICE = "<p class=price>$60.00</p>"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_reported_faults(case):
    if case["name"] == "bot check":
        with pytest.raises(Unreadable, match="bot check"):
            read_product(raw(case["html"], case["url"]))
        return
    found = read_product(raw(case["html"], case["url"])).offer
    assert found.price == (case["price"] and Decimal(case["price"]))
    for field in case.keys() & {"currency", "availability"}:
        assert getattr(found, field) == case[field]


def test_every_field_of_the_markup_is_read_and_has_a_source():
    offers = {
        "price": 60,
        "priceCurrency": "USD",
        "availability": "https://schema.org/InStock",
        "itemCondition": "https://schema.org/RefurbishedCondition",
        "shippingDetails": {"shippingRate": {"value": 0}},
    }
    head = json_ld(
        offers=offers, brand={"name": "A &amp; B"}, gtin13="4006381333931", sku=7, image=["/a.jpg"]
    )
    reading = read_product(page(f"<del>$80.00</del>{PRICE}", head))
    fields = reading.offer.model_dump(exclude_defaults=True, exclude={"url"})
    assert fields == {
        "title": "Desk lamp",
        "price": 60,
        "currency": "USD",
        "shipping": 0,
        "was_price": 80,
        "availability": "in_stock",
        "condition": "refurbished",
        "brand": "A & B",
        "gtin": "4006381333931",
        "sku": "7",
        "image": "https://shop.example/a.jpg",
    }
    assert reading.sources.keys() == fields.keys()
    assert reading.sources["price"] == "JSON-LD and the visible page"


def test_details_are_read_from_the_visible_page():
    found = offer(
        f"<img alt='Desk lamp' data-src=/big.jpg src=/blank.gif>{PRICE}<p>Shipping: $4.99</p>{BUY}"
        "<table><tr><th>Brand<td>Acme<tr><th>EAN<td>4006381333931<tr><th>Condition<td>Used</table>"
    )
    assert (found.brand, found.gtin, found.condition) == ("Acme", "4006381333931", "used")
    assert (found.shipping, found.image) == (Decimal("4.99"), "https://shop.example/big.jpg")


def test_a_gtin_with_a_wrong_check_digit_is_dropped():
    assert offer(PRICE, head=json_ld(gtin13="4006381333932")).gtin is None


def test_an_auction():
    found = offer(
        "<p>Time left: <b>2d 3h</b></p><p>Current bid: <b>$12.50</b></p>"
        "<a href=/bids><b>7</b> <b>bids</b></a><input type=submit value='Place bid'>"
    )
    assert (found.price, found.bids) == (Decimal("12.50"), 7)
    assert found.ends_at == NOW + timedelta(days=2, hours=3)


@pytest.mark.parametrize(
    ("html", "claimed", "availability"),
    [
        (BUY, None, "in_stock"),
        ("<button disabled>Sold out</button>", None, "out_of_stock"),
        ("<button disabled>Sold out</button>", "InStock", "out_of_stock"),
        ("<p>Nicht auf Lager</p>", None, "out_of_stock"),
        ("<p>Нет в наличии</p>", None, "out_of_stock"),
        ("<p>在庫切れ</p>", None, "out_of_stock"),
        ("<p>Unavailable</p>", None, "out_of_stock"),
        ("<p>Out of stock</p><button disabled>Add to cart</button>", None, "out_of_stock"),
        (f"<p>Availability: <b>Out of stock</b></p>{BUY}", None, "out_of_stock"),
        (f"<p>Sold out</p><div>{cards(4, BUY)}</div>", None, "out_of_stock"),
        (f"<span class=badge>Sold out</span>{BUY}", "InStock", "in_stock"),
        ("<ul class=sizes><li>XL sold out</li></ul>", "InStock", "in_stock"),
        ("<p><b>Store pickup</b><b>Out of stock</b></p>", "InStock", "in_stock"),
        ("<p hidden>Out of stock</p>", "InStock", "in_stock"),
        ("<button disabled>Add to cart</button>", "InStock", "in_stock"),
        (BUY, "OutOfStock", "out_of_stock"),
        ("<p>Tell me when it is in stock</p>", "OutOfStock", "out_of_stock"),
        ("<p>0 in stock</p>", "OutOfStock", "out_of_stock"),
        ("<p>Nicht mehr auf Lager</p>", "OutOfStock", "out_of_stock"),
        ("<p>Disponible en 3 colores</p>", "OutOfStock", "out_of_stock"),
        ("<p>2 in stock</p>", "OutOfStock", "in_stock"),
        ("<p>Almost sold out</p>", "InStock", "in_stock"),
        ("", "PreOrder", "in_stock"),
    ],
)
def test_stock(html, claimed, availability):
    head = json_ld(stock=claimed) if claimed else ""
    assert offer(PRICE + html, head=head).availability == availability


def test_the_variant_on_show_is_the_one_read():
    offers = [{"price": price, "sku": f"L{price}"} for price in (40, 60, 80)]
    found = offer(PRICE + BUY, head=json_ld(offers=offers))
    assert (found.price, found.sku) == (60, "L60")


def test_a_graph_with_references():
    graph = [
        {"@type": "Product", "name": "Desk lamp", "offers": {"@id": "#offer"}},
        {"@type": "Offer", "@id": "#offer", "price": "21.5", "priceCurrency": "EUR"},
    ]
    head = (
        f'<script type="application/ld+json">//<![CDATA[\n{json.dumps({"@graph": graph})}</script>'
    )
    assert offer("", head=head).price == Decimal("21.5")


SHOPIFY = {
    "title": "Desk lamp",
    "variants": [
        {"id": 11, "price": 4000, "compare_at_price": None, "available": True},
        {"id": 12, "price": 4500, "compare_at_price": 6000, "available": True},
    ],
}
NEXT = {"related": {"name": "Bulb", "price": 5.5}, "item": {"name": "Desk lamp", "price": 45.0}}
STATES = {
    "Shopify": f"var product = {json.dumps(SHOPIFY)};",
    "Next": json.dumps(NEXT),
    "Next, streamed": f"self.__next_f.push([1,{json.dumps('5:' + json.dumps(NEXT))}])",
    "Nuxt": '[["Reactive",1],{"name":2,"price":3},"Desk lamp",{"value":4,"currency":5},45,"USD"]',
    "minor units": '{"price":{"centAmount":4500,"currencyCode":"USD"},"name":"Desk lamp"}',
}


@pytest.mark.parametrize("state", STATES.values(), ids=STATES)
def test_a_price_that_only_the_scripts_hold(state):
    reading = read_product(page(f"<script>{state}</script>", url=f"{URL}?variant=12"))
    assert (reading.offer.price, reading.sources["price"]) == (45, "the page's scripts")


def test_a_bare_whole_number_in_a_script_may_be_cents_and_is_only_a_candidate():
    reading = read_product(page('<script>x={"name":"Desk lamp","price":4500}</script>' + BUY))
    assert reading.offer.price is None
    assert [candidate.amount for candidate in reading.candidates] == [4500]


def test_a_dollar_has_no_currency_until_the_page_says_whose_it_is():
    assert offer(PRICE + BUY, lang="en").currency is None
    script = '<script>Shopify.currency = {"active":"CAD"}</script>'
    assert offer(PRICE + BUY, lang="en", head=script).currency == "CAD"


def two_prices(hardback, paperback, name="Desk lamp"):
    return page(
        f"<div class=hard><i>Hardback</i><b class='big p{hardback}00'>${hardback}</b></div>"
        f"<div class=soft><i>Paperback</i>{paperback}</div>{BUY}",
        head=json_ld(hardback + 7, name=name),
        name=name,
    )


def test_a_choice_made_once_holds_on_the_shops_other_pages():
    unsure = read_product(two_prices(30, "<b class=big>$12</b>"))
    assert unsure.offer.price is None
    paperback = next(c for c in unsure.candidates if c.amount == 12)
    assert "Paperback" in paperback.text

    chosen = read_product(two_prices(41, "<b class=big>$17</b>", "Atlas"), paperback.locator)
    assert (chosen.offer.price, chosen.candidates) == (17, ())

    gone = read_product(two_prices(41, ""), paperback.locator)
    assert gone.offer.price is None
    assert gone.candidates


OTHER_PAGES = {
    "empty": raw(""),
    "JSON": raw('{"error": "gone"}'),
    "frames": raw("<frameset><frame src=a></frameset>"),
    "not found": page(f"<h2>Popular</h2>{cards(2, BUY)}", name="Page not found"),
    "status": page("<p class=price>$5.00</p>", name="404"),
    "sign-in": page("<input type=password><button>Go</button>", name="Sign in"),
    "article": page("<p>We paid $45 for a lamp last year, and it still works well.</p>"),
    "category": page(f"<div>{cards(12, BUY)}</div>", name="Lamps"),
    "category with filters": page(f"<a href=?s>In stock</a><div>{cards(12)}</div>", name="Lamps"),
    "category posing as a product": page(cards(12), json_ld(offers={"lowPrice": 5})),
    "search": page(cards(1, BUY), name="Search results for lamp"),
}


@pytest.mark.parametrize("other", OTHER_PAGES.values(), ids=OTHER_PAGES)
def test_other_pages_are_unreadable(other):
    with pytest.raises(Unreadable):
        read_product(other)


@pytest.mark.parametrize("name", ["Peugeot 404 model", "Trial and Error", "Login sign, brass"])
def test_a_product_may_be_named_like_an_error(name):
    assert offer(PRICE + BUY, name=name).price == 60
    assert offer("<button disabled>Sold out</button>", name=name).availability == "out_of_stock"


def test_details_are_read_from_a_table_far_down():
    rows = "<tr><th>Brand<td>Acme<tr><td>Item number:<td>L-204<tr><th>EAN<td>4006381333931"
    read = offer(PRICE + BUY + "<p>Bright.</p>" * 600 + f"<table>{rows}</table>")
    assert (read.brand, read.sku, read.gtin) == ("Acme", "L-204", "4006381333931")


def test_a_table_that_compares_products_gives_no_brand():
    table = "<table><tr><th>Brand<td>Lumo<td>Acme</table>"
    assert offer(PRICE + BUY + "<p>Bright.</p>" * 600 + table).brand is None


@pytest.mark.parametrize(
    ("note", "currency"),
    [
        ("Toronto, ON M5V 2T6", "CAD"),
        ("Free shipping Australia-wide", "AUD"),
        ("Made in Canada", None),
        ("Pay in USD or CAD.", None),
    ],
)
def test_a_bare_dollar_follows_the_pages_hints(note, currency):
    assert offer(PRICE + BUY, lang="en", after=f"<footer>{note}</footer>").currency == currency
