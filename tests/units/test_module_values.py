"""What the connectors need of the module language, and what they must refuse."""

import json
from datetime import UTC, datetime
from decimal import Decimal
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.vendor.modules.extraction import read_results
from agents.vendor.modules.loader import load
from agents.vendor.modules.matching import matching, rarest_word
from agents.vendor.modules.source import BadModule
from agents.vendor.reading.page import Page, Unreadable
from ontology.offers import Offer

NOW = datetime(2027, 1, 1, 12, tzinfo=UTC)


def source(name):
    return (files("agents.vendor.modules") / "library" / f"{name}.xml").read_text("utf-8")


def read(name, body):
    body = body if isinstance(body, str | bytes) else json.dumps(body)
    page = Page("https://shop.example/", body.encode() if isinstance(body, str) else body, NOW)
    return read_results(load(source(name).encode()), page).offers


def rss(item):
    opening = '<rss xmlns:g="http://base.google.com/ns/1.0" xmlns:p="http://www.pepper.com/rss">'
    return f"{opening}<channel><item><link>/a</link>{item}</item></channel></rss>"


@given(st.text())
def test_the_query_stays_text_in_a_json_body(query):
    form = load(source("magento").encode()).form
    sent, plain = (json.loads(form.submit({"query": q, "page": "2"}).body) for q in (query, "a"))
    assert sent == plain | {"variables": {"search": query, "page": 2}}


@pytest.mark.parametrize(
    ("name", "old", "new", "fault"),
    [
        ("magento", "search: $search", r"search: \"{query}\"", "inside a longer string"),
        ("magento", '"{page}"}', '"{page}"', "<body> is not valid JSON"),
        ("magento", '"{page}"', "[" * 5000, "<body> may open 200 brackets"),
        ("magento", "{key}{suffix}", "{kye}", "has {kye}, which is not one of key, suffix"),
        ("magento", ' size="50"', "", 'needs the attribute "size"'),
        ("woocommerce", "<filter/>", "", "needs a <filter/>"),
        ("woocommerce", 'decimals="{decimals}"', 'decimals="two"', "needs decimals from 0 to 8"),
        ("ebay-api", "EBAY_US", "{query}", "stands for nothing here"),
        ("feed", "/*/rss1:item", "/*/nope:item", "Undefined namespace prefix"),
        ("feed", 'regex="', 'regex="' + "(" * 5000, "too complex"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_in_a_connector_is_named(name, old, new, fault):
    with pytest.raises(BadModule) as raised:
        load(source(name).replace(old, new).encode())
    assert fault in str(raised.value)


@pytest.mark.parametrize(
    ("minor", "decimals", "price"),
    [
        ("1105", 2, "11.05"),
        ("1105", 0, "1105"),
        ("1105", 3, "1.105"),
        ("0", 2, None),
        ("5", None, None),
    ],
)
def test_minor_units_follow_the_shops_exponent(minor, decimals, price):
    prices = {"price": minor, "currency_minor_unit": decimals, "currency_code": "KWD"}
    name = "Salt &amp; <b>Pep</b>per<br>mill &#8211; 3 < 4<script>x</script>"
    (offer,) = read("woocommerce", [{"name": name, "permalink": "/a", "prices": prices}])
    assert (offer.title, offer.price) == ("Salt & Pepper mill – 3 < 4", price and Decimal(price))


@pytest.mark.parametrize(
    ("number", "price"),
    [("22.339999999999996", "22.34"), ("1.5e3", "1500"), ("1e999999", None), ("-5", None)],
)
def test_json_numbers_are_read_as_numbers(number, price):
    prices = f'{{"minimum_price": {{"final_price": {{"value": {number}}}}}}}'
    item = f'{{"name": "A", "url_key": "a", "price_range": {prices}}}'
    (offer,) = read("magento", f'{{"data": {{"products": {{"items": [{item}]}}}}}}')
    assert offer.price == (price and Decimal(price))


@pytest.mark.parametrize(
    ("window", "price"),
    [
        ("", 15),
        ("2026-12-01T13:00-0800/2027-01-01T04:30-0800", 15),
        ("2026-12-01T13:00-0800/2027-01-01T03:30-0800", 20),
        ("2026-12-24 / 2027-01-01", 15),
        ("2027-01-02T00:00Z/2027-02-01T00:00Z", 20),
        ("next week", None),
    ],
)
def test_a_sale_price_holds_only_in_its_window(window, price):
    item = "<title>A</title><g:price>20.00 USD</g:price><g:sale_price>15.00 USD</g:sale_price>"
    item += f"<g:sale_price_effective_date>{window}</g:sale_price_effective_date>"
    assert read("merchant", rss(item))[0].price == price


@pytest.mark.parametrize(
    ("title", "price"),
    [
        ("Kettle $19.99 + Free Shipping on $35+", "19.99"),
        ("Kettle $19.99 + free shipping", "19.99"),
        ("Kettle - $19.99 (was $30)", "19.99"),
        ("Kettle $19.99 + $5 delivery", "19.99"),
        ("Wasserkocher für 1.299,50€ statt 1.500€", "1299.50"),
        ("$10 off $50 at Lamps", None),
        ("Save up to $200 on laptops", None),
        ("Free shipping over $25", None),
        ("Broadband $30/month", None),
        ("20€ Gutschein ab 50€ MBW", None),
        ("Kettle $19 or toaster $25", None),
        ("50% off 2 kettles", None),
    ],
)
def test_a_headline_gives_its_asking_price_or_none(title, price):
    assert read("feed", rss(f"<title>{title}</title>"))[0].price == (price and Decimal(price))


def test_deals_are_read_from_pepper_and_atom_in_any_encoding():
    item = '<title>312° - Café 5€ off</title><p:merchant name="M" price="1 299,99zł"/>'
    declared = '\n<?xml version="1.0" encoding="ISO-8859-2"?>' + rss(item).replace("€", "&#8364;")
    (offer,) = read("feed", declared.encode("iso-8859-2"))
    assert (offer.title, str(offer.price), offer.currency) == ("Café 5€ off", "1299.99", "PLN")
    links = '<link rel="replies" href="/r"/><link href="/a"/>'
    entry = f'<entry><title type="html">A &amp;amp; B</title>{links}</entry>'
    offers = read("feed", f'<feed xmlns="http://www.w3.org/2005/Atom">{entry * 3}</feed>')
    assert (offers[0].title, offers[0].url) == ("A & B", "https://shop.example/a")
    assert read("feed", "<rss><channel/></rss>") == ()


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))


@pytest.mark.parametrize(
    ("name", "body", "fault"),
    [
        ("feed", f'<!DOCTYPE rss [<!ENTITY e0 "ha">{LAUGHS}]>' + rss("&e12;"), "entit"),
        ("feed", '<!DOCTYPE rss [<!ENTITY e SYSTEM "absent.txt">]>' + rss("&e;"), "entities"),
        ("feed", rss("<a>" * 100_000), "nested too deeply"),
        ("feed", rss("<title>A</title>")[:-6], "not valid XML"),
        ("feed", "<html><body>Down for maintenance</body></html>", "neither hits"),
        ("magento", "[" * 100_000, "nested too deeply"),
        ("magento", '{"data":' * 100_000, "nested too deeply"),
        ("magento", "1" * 100_000, "not valid JSON"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_answer_is_refused_with_its_cause(name, body, fault):
    with pytest.raises(Unreadable, match=fault):
        read(name, body)


def test_regexes_share_one_allowance_for_the_whole_page():
    module = b"""<shop name="S"><form action="http://s.example/{query}"/><hits css="li">
    <title regex="^(a|aa)+$"/><url value="/a"/></hits></shop>"""
    page = Page("http://s.example/", (b"<li>" + b"a" * 26 + b"!") * 1000, NOW)
    with pytest.raises(Unreadable, match="regexes ran for over"):
        read_results(load(module), page)


@pytest.mark.parametrize(
    ("query", "title", "found"),
    [
        ("lamps desk", "Desk Lamp", True),
        ("cafe", "CAFÉ crème", True),
        ("lampe", "Tischlampe", True),
        ("batteries", "Battery pack", True),
        ("glasses", "Wine glass", True),
        ("64gb", "Phone 64 GB", True),
        ("1.5 l", "Flasche 1,5L", True),
        ("緑茶", "有機緑茶100g", True),
        ("tea", "Steak knife", False),
        ("tea", "Team shirt", False),
        ("iphone 16", "iPhone 160", False),
        ("5 kg", "Rice 2.5 kg", False),
        ("desk lamp", "Desk", False),
        ("?!", "Desk", False),
    ],
)
def test_a_query_is_matched_here_as_a_shop_would(query, title, found):
    assert bool(matching([Offer(title=title, url="http://s.example/")], query)) is found


def test_a_shop_that_seeks_one_piece_of_text_gets_one_word():
    assert rarest_word("AA batteries 1234567890") == "batter"
