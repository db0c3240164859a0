from contextlib import suppress
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.vendor.modules.extraction import read_results
from agents.vendor.modules.loader import load
from agents.vendor.modules.source import BadModule
from agents.vendor.reading.page import Page, Unreadable

LIBRARY = sorted((files("agents.vendor.modules") / "library").iterdir())
NOW = datetime(2027, 1, 1, 12, tzinfo=UTC)
GOOD = """<shop name="S" currency="EUR" timezone="Europe/Berlin">
<form action="http://s.example/find">
<input name="q" value="{query}"/><input name="max" value="{below}"/>
</form>
<hits css="li">
<title css="a"/><url css="a" attribute="href"/>
<price css="b"/><bids css="i"/><ends-at css="u"/><shipping css="s"/>
</hits>
</shop>"""


def read(page, module=GOOD, encoding="utf-8"):
    body = page if isinstance(page, bytes) else page.encode()
    return read_results(
        load(module.encode()), Page("http://s.example/x/", body, NOW, encoding)
    ).offers


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("</hits>", "", "line 9: not valid XML"),
        ('css="b"', 'css="b["', "line 7: <price> css"),
        ('css="b"', 'xpath="nope()"', "line 7: <price> xpath"),
        ('css="b"', 'regex="("', "line 7: <price> regex"),
        ('css="b"', 'json="$["', "line 7: <price> json"),
        ('css="b"', 'cs="b"', 'line 7: <price> has no attribute "cs"; did you mean "css"'),
        ('<title css="a"/>', "", "line 5: <hits> needs a <title>"),
        ("{query}", "{qeury}", "line 3: <input> has {qeury}"),
        ("http://s.example", "file://", "line 2: <form> needs an action"),
        ("http://s.example", "http://{query}.example", "line 2: <form> needs an action"),
        ("Europe/Berlin", "Mars", 'line 1: <shop> timezone="Mars"'),
        ("</form>", '<header name="Cookie" value="a"/></form>', "line 4: <header> may not set"),
        ("</form>", '</form><paging pages="2"/>', "line 4: <paging> needs an expression"),
        ("<shop", '<!DOCTYPE shop [<!ENTITY a "b">]><shop', "line 1: a module may have no DOCTYPE"),
    ],
)
def test_a_fault_is_named_with_its_line(old, new, fault):
    with pytest.raises(BadModule) as raised:
        load(GOOD.replace(old, new).encode())
    assert str(raised.value).startswith(fault)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_module_saved_by_a_windows_editor_loads(encoding):
    assert load(GOOD.replace('"S"', '"Café"').replace("\n", "\r\n").encode(encoding)).name == "Café"


@pytest.mark.parametrize("path", LIBRARY, ids=lambda path: path.name)
def test_each_library_module_loads(path):
    assert load(path.read_bytes()).layouts


def test_the_form_is_filled_in():
    assert load(GOOD.encode()).form.submit({"query": "a&b"}).url == "http://s.example/find?q=a%26b"
    posting = load(GOOD.replace("<form", '<form method="POST" encoding="latin-1"').encode())
    assert posting.form.submit({"query": "é", "below": "5"}).body == b"q=%E9&max=5"
    in_path = load(GOOD.replace("/find", "/{query}").encode())
    assert in_path.form.submit({"query": "a/../b?"}).url.startswith(
        "http://s.example/a%2F..%2Fb%3F?"
    )


def test_text_becomes_common_values():
    first, second = read(
        '<li><a href="../a">A</a><b>1.299,50 €</b><i>-</i><u>in 10 minutes</u><s>Free</s>'
        '<li><a href="/b">B</a><b>£3</b><i>12 bids</i><u>at 6:30PM</u><s>Free over £35</s>'
    )
    assert (first.url, first.price, first.currency) == (
        "http://s.example/a",
        Decimal("1299.50"),
        "EUR",
    )
    assert (first.bids, first.ends_at, first.shipping) == (0, NOW + timedelta(minutes=10), 0)
    assert (second.currency, second.bids, second.shipping) == ("GBP", 12, None)
    assert second.ends_at == NOW.replace(hour=17, minute=30)


def test_steps_chain_from_html_into_json():
    module = GOOD.split("<hits")[0] + (
        '<hits css="script#s" json="$.items[*]"><skip json="$.ad"/><title json="$.n"/>'
        '<url json="$.u"/><price json="$.sale"/><price json="$.p"/>'
        '<attribute name="colour" json="$.n" regex="red|blue"/></hits></shop>'
    )
    items = '[{"n": "red A", "u": "/a", "p": "1.250"}, {"n": "B", "u": "/b", "p": 2, "ad": true}]'
    (offer,) = read(f'<script id="s">{{"items": {items}}}</script>', module)
    assert (offer.price, offer.attributes) == (Decimal("1.25"), {"colour": "red"})


def test_a_page_is_read_in_the_encoding_it_declares():
    page = '<meta charset="windows-1252"><li><a href="/a">Café</a><b>5 €</b>'.encode("cp1252")
    assert read(page, encoding=None)[0].title == "Café"


@pytest.mark.parametrize("page", ["", "<p>Welcome", "<li>A<li>B", '<li><a href="/a">A</a>' * 3])
def test_a_page_that_no_longer_fits_is_unreadable_and_not_empty(page):
    with pytest.raises(Unreadable):
        read(page)


def test_a_runaway_regex_is_stopped():
    with pytest.raises(Unreadable, match="ran for over"):
        read("a" * 5000 + "!", GOOD.replace('<hits css="li">', '<hits regex="^(a|aa)+$">'))


@given(st.integers(0, len(GOOD)), st.integers(0, 8), st.text("<>\"'/{}&=a[(*", max_size=3))
def test_a_damaged_module_is_refused_or_still_reads(start, length, junk):
    with suppress(BadModule, Unreadable):
        offers = read(
            '<li><a href="/a">A</a><b>5 €</b>', GOOD[:start] + junk + GOOD[start + length :]
        )
        assert all(offer.price in (None, 5) for offer in offers)
