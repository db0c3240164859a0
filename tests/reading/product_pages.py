"""Small product pages for the tests of the product reader."""

import json
from datetime import UTC, datetime

from agents.vendor.reading.page import Page
from agents.vendor.reading.product import read_product

NOW = datetime(2027, 1, 2, 12, tzinfo=UTC)
URL = "https://shop.example/p/lamp"
BUY = "<button>Add to cart</button>"


def raw(html, url=URL):
    return Page(url, html.encode(), NOW)


def page(main, head="", before="", after="", lang="en-US", url=URL, name="Desk lamp"):
    return raw(
        f'<!doctype html><html lang="{lang}"><head><title>{name} | Shop</title>{head}</head>'
        f"<body>{before}<main><h1>{name}</h1>{main}</main>{after}</body></html>",
        url,
    )


def offer(main, **rest):
    return read_product(page(main, **rest)).offer


def json_ld(price="60.00", currency="USD", stock="InStock", offers=None, **product):
    offers = offers or {"price": price, "priceCurrency": currency, "availability": stock}
    thing = {"@type": "Product", "name": "Desk lamp", "offers": offers, **product}
    return f'<script type="application/ld+json">{json.dumps(thing)}</script>'


def cards(count, button=""):
    return "".join(
        f'<div class="x1"><a href="/p/{n}"><img src="/{n}.jpg">Bulb {n}</a>'
        f'<span class="price">${n + 5}.00</span>{button}</div>'
        for n in range(count)
    )
