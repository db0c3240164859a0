"""`shopfolk read` and `shopfolk check` on saved pages."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.society.saved_pages import sources_in
from agents.vendor.discovery.addresses import spellings
from agents.vendor.discovery.library import site_module
from agents.vendor.discovery.writing import QUERY, SearchForm, module_with
from agents.vendor.modules.loader import load
from behaviours.errors import Refused
from scenarios.process import SHOPFOLK, shopfolk

URL = "https://shop.example/kettle"
PRODUCT = '<h1>Чайник</h1><p class="price">{} €</p><button>Add to cart</button>'
CARDS = "".join(f'<li><a href="/p/{n}">Kettle number {n}</a><b>£{n}.00</b></li>' for n in (1, 2, 3))


@pytest.mark.parametrize("count", [3, 60])
async def test_a_list_is_read_in_order_past_bad_pages(count, tmp_path):
    for number in range(count):
        page = PRODUCT.format(f"{number + 1},50").encode("cp1251")
        (tmp_path / f"{number}.html").write_bytes(gzip.compress(page) if number % 2 else page)
    (tmp_path / "cut.gz").write_bytes(gzip.compress(page)[:-9])
    (tmp_path / "bomb.gz").write_bytes(gzip.compress(bytes(17 * 10**6), 1))
    names = ["gone.html", "cut.gz", "bomb.gz", *(f"{number}.html" for number in range(count))]
    (tmp_path / "list").write_text("".join(f"{name}\t{URL}\n" for name in names))
    _, text = await shopfolk("read", "--from", tmp_path / "list", "--encoding", "cp1251", "--json")
    lines = [json.loads(line) for line in text.splitlines()]
    assert [line["source"] for line in lines] == names
    for line, cause in zip(lines, ("No such file", "damaged", "larger than"), strict=False):
        assert (cause in line["error"], line["offers"]) == (True, [])
    assert [(line["offers"][0]["title"], line["offers"][0]["price"]) for line in lines[3:]] == [
        ("Чайник", f"{number + 1}.50") for number in range(count)
    ]


def test_a_saved_page_loads_no_agent_or_http_client(tmp_path):
    (page := tmp_path / "page.html").write_text(PRODUCT.format(5))
    command = [sys.executable, "-X", "importtime", SHOPFOLK[1], "read", page, "--json"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert [name in imported for name in ("selectolax", "spade", "aiohttp")] == [True, False, False]


@pytest.mark.parametrize(
    "listed",
    [
        f"my page.html\t{URL}".encode("utf-16"),
        f"\ufeffFile\tURL\r\n\r\n# kettles\r\nmy page.html \t{URL}\t\r\n".encode(),
        f'"my page.html","{URL}"\n,\n'.encode(),
        f"my page.html;{URL}".encode(),
        f"my page.html   {URL}".encode(),
        f"{URL}\tmy page.html".encode(),
        f"my page.html\t{URL}\ta note".encode(),
    ],
)
def test_a_list_as_people_save_it(listed):
    assert [(s.path, s.url) for s in sources_in(listed, Path())] == [(Path("my page.html"), URL)]


async def test_the_general_reader_stands_in_for_a_library_module(tmp_path):
    (page := tmp_path / "page.html").write_text(f"<ul>{CARDS}</ul>")
    _, text = await shopfolk("read", page, "--listing", "--url", "https://www.ebay.co.uk/sch/i")
    assert "3 offers, read by the general reader" in text


@pytest.mark.parametrize(
    ("host", "name", "currency"),
    [
        ("www.ebay.com", "eBay", "USD"),
        ("www.ebay.com.au", "eBay AU", "AUD"),
        ("www.befr.ebay.be", "eBay BE", "EUR"),
        ("amazon.co.jp", "Amazon JP", "JPY"),
    ],
)
def test_a_library_module_is_made_over_for_each_country(host, name, currency):
    module = load(site_module(f"https://{host}/x").encode())
    assert (module.name, module.currency) == (name, currency)
    assert module.form.action.startswith(f"https://{host}/s")
    assert site_module(f"https://{host}.shop.example/") is None


@pytest.mark.parametrize(
    ("hits", "status", "says"),
    [
        ('<hits css="li"><title css="a"/><url xpath="a/@href"/></hits>', 0, "url 3, price 0"),
        ('<hits css="ol"><title css="a"/><url xpath="a/@href"/></hits>', 1, "neither hits nor"),
        ('<hits css="li"><titel css="a"/></hits>', 1, "line 2: <titel>"),
    ],
)
async def test_a_module_is_checked_on_a_saved_page(hits, status, says, tmp_path):
    (page := tmp_path / "page.html").write_text(f"<ul>{CARDS}</ul>")
    module = tmp_path / "mine.xml"
    module.write_text(f'<shop name="Mine"><form action="{URL}/{QUERY}"/>\n{hits}</shop>')
    exited, text = await shopfolk("check", module, "--page", page, "--data", tmp_path)
    assert (exited, says in text) == (status, True)


@given(st.text(max_size=30), st.sampled_from(["", "http://", "shop.example/", "https://[", "//"]))
def test_whatever_is_pasted_is_an_address_or_refused(text, start):
    try:
        addresses = spellings(start + text)
    except Refused:
        addresses = []
    assert all(one.startswith(("http://", "https://")) and " " not in one for one in addresses)


@given(st.text(st.characters(exclude_characters="{"), max_size=30))
def test_a_shops_text_stays_text_in_its_module(text):
    module = load(module_with(SearchForm(URL, (("q", QUERY), ("from", text)))).encode())
    assert module.form.inputs[1].value == "".join(filter(str.isprintable, text))
