"""Modules that leave the reading to the general reader, by design or because the shop changed."""

import pytest
from aiohttp import web

from agents.vendor.modules.loader import load
from tests.society.support import add_module, get, heard, hits_page, search, shop, statuses

pytestmark = pytest.mark.embedded
TEAS = ("Green tea tin", "Black tea bags", "White tea cake", "Mint tea pouch")
OTHERS = ("Garden spade", "Wool socks", "Desk lamp", "Road atlas")


def cards(titles, before="", after="", head=""):
    tiles = "".join(
        f'<div class="tile"><a href="/p/{title[:4]}?utm_source=s"><h3>{title}</h3></a>'
        f"<p>${number}.50</p></div>"
        for number, title in enumerate(titles, 10)
    )
    page = f'<html lang="en-US"><head>{head}</head><main>{before}<div>{tiles}</div>{after}</main>'
    return web.Response(text=page, content_type="text/html")


async def without_hits(society):
    source = (society.folder.shops / "mine.xml").read_text()
    await add_module(society, source.split("<hits")[0].replace("USD", "CAD") + "</shop>")


async def test_a_module_without_hits_is_read_page_by_page_in_its_own_currency(society, api):
    def pages(request):
        if "page" in request.query:
            return cards(["Rose tea jar", "Blue tea box", "Iced tea mix"])
        return cards(TEAS, after='<a rel="next" href="?q=tea&page=2">Next</a>')

    async with shop(society, pages):
        await without_hits(society)
        hits = (await search(api, "tea"))["hits"]
    assert len(hits) == 7
    assert {hit["currency"] for hit in hits} == {"CAD"}
    assert not any("utm_" in hit["url"] for hit in hits)


async def test_the_owner_hears_once_of_a_misfit_and_once_of_its_end(society, api, owner):
    def changing(request):
        return hits_page("tea") if request.query["q"] == "old tea" else cards(TEAS)

    async with shop(society, changing):
        for query in ("tea", "green tea"):
            assert len((await search(api, query))["hits"]) == 4
        await heard(owner.news, "Mine no longer fits its module, mine.xml")
        assert "general reader" in (await get(api, "/api/shops"))["items"][0]["trouble"]
        assert society.agents["vendor-mine"].mood().troubled
        await society.agents["vendor-mine"].stop()
        del society.vendors.agents[society.folder.shops / "mine.xml"]
        await add_module(society, (society.folder.shops / "mine.xml").read_text() + "\n")
        await search(api, "mint tea")
        await search(api, "old tea")
        assert (await owner.news.get()).text == "Mine fits its module again."
        assert (await get(api, "/api/shops"))["items"][0]["trouble"] is None


@pytest.mark.parametrize("has_hits", [True, False])
async def test_other_lists_of_products_are_not_hits(society, api, has_hits):
    def wrong(request):
        match request.query.get("q"):
            case None:
                return cards(TEAS, "<h1>Welcome</h1>")
            case "tea":
                return web.Response(status=302, headers={"Location": "/"})
            case "mint tea":
                return cards(TEAS, head='<link rel="canonical" href="/">')
            case "green tea":
                return cards(TEAS, "<h1>Oops, something went wrong</h1>")
            case "black tea":
                return cards(OTHERS, "<h1>Our bestsellers</h1>")
        return cards(OTHERS, '<h1>No results for "red tea"</h1><h2>You may also like</h2>')

    async with shop(society, wrong):
        if not has_hits:
            await without_hits(society)
        for query in ("tea", "mint tea", "green tea", "black tea"):
            assert statuses(await search(api, query)) == {"Mine": "unreadable"}, query
        assert statuses(await search(api, "red tea")) == {"Mine": "no-hits"}
        assert (await get(api, "/api/shops"))["items"][0]["trouble"] is None


async def test_hits_found_by_synonym_count_if_the_page_repeats_the_query(society, api):
    asked = '<input name="q" value="gifts"><h1>Results for gifts</h1>'
    async with shop(society, lambda _: cards(OTHERS, asked)):
        await without_hits(society)
        assert len((await search(api, "gifts"))["hits"]) == 4


def test_every_request_of_a_rendered_form_asks_for_the_browser():
    form = load(
        b'<shop name="S"><form action="http://s.example/{query}" render="browser"/></shop>'
    ).form
    assert form.submit({"query": "a"}).rendered
    assert form.follow("http://s.example/a?page=2").rendered
