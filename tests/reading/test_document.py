import pytest

from agents.vendor.reading.document import parse
from agents.vendor.reading.page import Page, Unreadable
from tests.reading.product_pages import NOW, URL, raw


@pytest.mark.parametrize(
    ("declared", "actual", "header"),
    [
        ("windows-1251", "cp1251", None),
        ("utf-8", "cp1251", "windows-1251"),
        ("windows-1251", "utf-8", "utf-8"),
        ("windows-1251", "utf-8-sig", "iso-8859-1"),
        ("utf-8", "utf-16", None),
        ("windows-1251", "cp1251", "none"),
        ("windows-1251", "cp1251", "hex"),
    ],
)
def test_encoding(declared, actual, header):
    html = f'<html lang=ru><head><meta charset="{declared}"><base href=/b/></head><h1>Лампа</h1>'
    document = parse(Page(URL, html.encode(actual), NOW, header))
    assert document.tree.css_first("h1").text() == "Лампа"
    assert (document.language, document.base_url) == ("ru", "https://shop.example/b/")


@pytest.mark.parametrize(
    ("link", "address"),
    [
        ("a b.jpg", "https://shop.example/p/a%20b.jpg"),
        ("//cdn.example/é\u202e", "https://cdn.example/é%E2%80%AE"),
        ("HTTP://other.example/", "http://other.example/"),
        ("javascript:alert(1)", None),
        ("data:image/gif;base64,R0", None),
        ("http://[broken", None),
        ("x" * 5000, None),
        ("", None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_links(link, address):
    assert parse(raw("<p>")).absolute(link) == address


PATHOLOGICAL = {
    "nests": "<div>" * 5000 + "</div>" * 5000,
    "deep": "<div></x>" * 50_000,
    "formatting": "<p>" + "".join(f"<b a={n}>" for n in range(1500)) + "<p>x" * 5000,
    "attributes": "<a " + " ".join(f"a{n}=1" for n in range(50_000)) + ">",
    "tags": "<br>" * 600_000,
}


@pytest.mark.parametrize("cause", PATHOLOGICAL)
def test_pathological_markup_is_refused_with_its_cause(cause):
    with pytest.raises(Unreadable, match=cause):
        parse(raw(PATHOLOGICAL[cause]))


def test_sloppy_markup_is_not_pathological():
    script = "<script>" + "a='<div>';" * 5000 + "</script>"
    html = script + "<font size=2>" * 300 + "<li><p>x<br><img src=a>" * 8000
    assert len(parse(raw(html)).tree.css("li")) == 8000
