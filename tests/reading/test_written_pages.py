"""Both readers on the pages of product_pages.txt and result_pages.txt."""

import re
from decimal import Decimal
from pathlib import Path

import pytest

from agents.vendor.reading.listing import read_listing
from agents.vendor.reading.page import Unreadable
from agents.vendor.reading.product import read_product
from tests.reading.product_pages import cards, raw

OTHERS = cards(4, "<button>Add to cart</button>")
HEADER = (
    "<header><a href=/>Home</a><nav><a href=/new>New</a><a href=/sale>Sale</a></nav>"
    "<form action=/search><input name=q></form><a href=/cart>Cart (0)</a></header>"
)
FOOTER = "<footer><a href=/terms>Terms</a><a href=/contact>Contact</a></footer>"
GOODS = {
    "Steel Kettle 1.7 L": "24.99",
    "Glass Kettle with Filter": "31.50",
    "Travel Kettle Mini": "17.25",
    "Gooseneck Kettle Pro": "68.95",
    "Enamel Stove Kettle": "42.10",
}


def cases(file):
    for case in Path(__file__).with_name(file).read_text().split("\n== ")[1:]:
        head, *lines = case.splitlines()
        name, address, language, answer = head.split(" | ")
        yield pytest.param(address, language, answer, lines, id=name)


def page(address, language, body):
    body = body.replace("RELATED", f"<section><h2>You may also like</h2>{OTHERS}</section>")
    body = body.replace("CARDS", f"<div>{OTHERS}</div>")
    body = body.replace("<ld>", '<script type="application/ld+json">').replace("</ld>", "</script>")
    head = re.match(r"(<title>.*?</title>|<meta[^>]*>)*", body)[0]
    return raw(
        f'<!doctype html><html lang="{language}"><head>{head}</head>'
        f"<body>{HEADER}<main>{body.removeprefix(head)}</main>{FOOTER}",
        f"https://{address}",
    )


@pytest.mark.parametrize(("address", "language", "answer", "lines"), [*cases("product_pages.txt")])
def test_product_page(address, language, answer, lines):
    shown = page(address, language, lines[0])
    if answer == "refused":
        with pytest.raises(Unreadable):
            read_product(shown)
        return
    offer = read_product(shown).offer
    stock = {"in_stock": "in", "out_of_stock": "out"}.get(offer.availability)
    read = [f"{offer.price.normalize():f}" if offer.price else "-", offer.currency, stock]
    judged = ["?" if want == "?" else got for want, got in zip(answer.split(), read, strict=True)]
    assert judged == answer.split()


@pytest.mark.parametrize(("address", "language", "answer", "lines"), [*cases("result_pages.txt")])
def test_result_page(address, language, answer, lines):
    mark, _, currency = answer.partition(" ")
    filled, wanted = "", []
    for n, (title, price) in enumerate(GOODS.items()):
        whole, cents = price.split(".")
        fields = {"t": title, "u": f"/p/{n}", "i": f"/i/{n}.jpg", "w": whole, "c": cents}
        written = {"0": whole + cents, ",": f"{whole},{cents}"}.get(mark, price)
        card = lines[1]
        for key, value in {**fields, "p": written, "o": f"1{written}"}.items():
            card = card.replace(f"{{{key}}}", value)
        filled += card
        wanted.append((title, Decimal(written.replace(",", ".")), currency))
    shown = page(address, language, lines[0].replace("CARDS", filled.rstrip(",")))
    if answer == "refused":
        with pytest.raises(Unreadable):
            read_listing(shown)
        return
    read = [(offer.title, offer.price, offer.currency) for offer in read_listing(shown).offers]
    assert read == ([] if answer == "none" else wanted)
