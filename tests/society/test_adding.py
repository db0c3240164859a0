"""Adding a shop by its address, and looking after its module."""

import asyncio

import pytest
from aiohttp import web

from agents.privacy.actions.declaration import Caller
from agents.privacy.actions.shop_admin import ACTIONS
from agents.privacy.store import User
from behaviours.errors import Refused
from scenarios.market.market import serving
from scenarios.market.platforms import open_platform
from scenarios.market.variety import GOODS, SmallShop, small_shops
from scenarios.process import shopfolk
from tests.society.support import get, post, search, statuses

embedded = pytest.mark.embedded


async def add(api, url, status=200):
    return await post(api, "/api/shops", status, url=url)


async def found(api, words):
    return {(h["title"], h["price"], h["currency"]) for h in (await search(api, words))["hits"]}


def goods(word):
    return {(title, price, "GBP") for title, price in GOODS.items() if word in title}


@embedded
@pytest.mark.parametrize("kind", small_shops())
async def test_each_kind_of_shop_is_searched_as_soon_as_it_is_added(kind, society, api):
    shop = small_shops()[kind]
    async with serving(shop.app) as url:
        assert (await add(api, url + shop.base))["name"] == "Fern & Flint"
        assert len(shop.requests) <= (5 if shop.shows_goods else 10)
        assert await found(api, "lantern") == goods("lantern")
        assert await found(api, "café") == goods("Café")
        assert statuses(await search(api, "bicycle")) == {"Fern & Flint": "no-hits"}
    assert not [line for line in shop.requests if "/join" in line or "/login" in line]
    assert "one-visit" not in (society.folder.shops / "fern-flint.xml").read_text()


async def test_any_address_of_one_shop_gives_that_shop(society, api):
    async with serving(SmallShop().app) as url:
        pasted = [f"{url}/p/3", f" <{url}/find?q=stool&utm_source=x> ", url[7:], url.upper()]
        answers = await asyncio.gather(*(add(api, one) for one in pasted))
    assert {answer["name"] for answer in answers} == {"Fern & Flint"}
    assert [path.name for path in society.folder.shops.iterdir()] == ["fern-flint.xml"]


@embedded
@pytest.mark.parametrize("path", ["/find?q=stool&page=2&sort=price", "/find/stool"])
async def test_a_page_of_results_is_enough(path, society, api):
    shop = SmallShop(header="", words=lambda fields: fields.get("q") or fields["path"])
    async with serving(shop.app) as url:
        await add(api, url + path)
        assert await found(api, "teapot") == goods("teapot")
    module = (society.folder.shops / "fern-flint.xml").read_text()
    assert "stool" not in module
    assert "sort" not in module


@embedded
@pytest.mark.parametrize("by_meta", [False, True])
async def test_a_redirect_leads_to_the_shop(by_meta, society, api):
    async def moved(request):
        if by_meta:
            page = f'<meta http-equiv="Refresh" content="0; URL={url}/">'
            return web.Response(text=page, content_type="text/html")
        raise web.HTTPMovedPermanently(url + request.raw_path)

    old = web.Application()
    old.router.add_get("/{path:.*}", moved)
    async with serving(SmallShop().app) as url, serving(old) as old_url:
        await add(api, old_url)
        assert (await add(api, url))["known"]


@embedded
async def test_two_shops_of_one_name_on_one_host_stay_two(society, api):
    app = web.Application()
    for base in ("/a", "/b", "/c"):
        app.router.add_route("*", base + "/{path:.*}", SmallShop(base=base).answer)
    (society.folder.shops / "fern-flint.xml").write_text("the owner's own")
    async with serving(app) as url:
        names = {(await add(api, f"{url}/{base}/"))["name"] for base in "abc"}
        assert {hit["shop"] for hit in (await search(api, "stool"))["hits"]} == names
    assert len(names) == 3
    assert (society.folder.shops / "fern-flint.xml").read_text() == "the owner's own"


@embedded
@pytest.mark.parametrize("key", ["larder", "kranich", "thistle", "gavel", "hammer"])
async def test_a_demo_shop_gives_the_hits_of_its_own_module(key, market, society, api, clock):
    stall = market[key].stall
    assert (await add(api, market[key].url))["name"] == stall.name
    lots = [stall.lot(good, clock.now().replace(second=0)) for good in stall.find("lamp")]
    expected = {(lot.good.title, str(lot.price), stall.currency) for lot in lots}
    hits = await found(api, "lamp")
    assert hits <= expected
    assert len(hits) >= min(len(expected), 19)
    if stall.auction:
        shown = (await search(api, "lamp"))["hits"]
        assert all(hit["ends_at"] and hit["bids"] is not None for hit in shown)
    assert statuses(await search(api, "zeppelin")) == {stall.name: "no-hits"}
    listed = (await get(api, "/api/shops"))["items"][0]
    assert listed["kind"] == ("auction" if stall.auction else "store")


@embedded
async def test_selectors_are_written_where_the_trial_page_proves_them(market, society, api):
    await add(api, market["larder"].url + "/search?q=coffee")
    module = (await get(api, "/api/shops/larder/module"))["text"]
    assert '<price css=".price"/>' in module
    assert (await post(api, "/api/shops/larder/check", query="lamp"))["works"]


@embedded
@pytest.mark.parametrize(
    ("key", "path", "change"),
    [
        ("shopify", "", {}),
        ("shopify", "/search/suggest.json?q=lamp", {}),
        ("shopify", "", {"robots": "User-agent: *\nDisallow: /search"}),
        ("shopify", "", {"searchable_language": False}),
        ("woocommerce", "", {}),
        ("woocommerce", "", {"head": ""}),
        ("magento", "", {}),
        ("feed", "/feed.xml", {}),
        ("merchant", "/feed.xml", {}),
        ("merchant", "", {}),
    ],
)
async def test_a_platform_is_searched_through_its_own_interface(key, path, change, society, api):
    async with open_platform(key, society.clock) as shop:
        vars(shop).update(change)
        assert (await add(api, shop.url + path))["name"] == shop.name
        hits = await found(api, "lamp")
        assert (await add(api, shop.url + shop.entrance))["known"]
        assert (await post(api, f"/api/shops/{shop.name}/check", query="lamp"))["works"]
    lots = shop.lots(shop.stall.find("lamp"))
    assert hits
    assert hits <= {(lot.good.title, str(lot.price), shop.currency) for lot in lots}


@embedded
async def test_the_real_oscar_shop(oscar, society, api):
    name = (await add(api, oscar))["name"]
    assert await found(api, "coffee") == {
        (f"Single estate coffee from the high plateau, lot {n}", f"{1000 + n}.50", "GBP")
        for n in range(25)
    }
    assert statuses(await search(api, "bicycle")) == {name: "no-hits"}


@embedded
@pytest.mark.parametrize("shows_goods", [True, False])
async def test_a_shop_that_ignores_the_query_is_refused_with_reasons(shows_goods, society, api):
    echo = '<form action="/find"><input name="q" value="teapot"></form>'
    shop = SmallShop(words=lambda fields: None, header=echo, shows_goods=shows_goods)
    async with serving(shop.app) as url:
        error = (await add(api, url, 400))["error"]
    assert "(1) its search form: " in error
    assert "WooCommerce's Store API: the shop has no such page (404)" in error
    assert not list(society.folder.shops.iterdir())


@embedded
async def test_a_shop_that_objects_is_left_alone(market, society, api):
    shop = SmallShop(closed=("/find", "/search"))
    async with serving(shop.app) as url:
        assert "denied access (403)" in (await add(api, url, 400))["error"]
    assert len(shop.requests) == 4
    market["larder"].stall.trouble = "shows a bot check"
    assert "bot check" in (await add(api, market["larder"].url, 400))["error"]


@embedded
@pytest.mark.parametrize(
    "pasted", ["coffee", "two words", "ftp://127.0.0.1", "http://", "http://["]
)
async def test_what_is_no_address_is_refused(pasted, society, api):
    assert "not a web address" in (await add(api, pasted, 400))["error"]


@embedded
async def test_a_module_is_previewed_saved_and_removed(society, api):
    async with serving(SmallShop().app) as url:
        await add(api, url)
        text = (await get(api, "/api/shops/fern/module"))["text"]
        hits = '<hits css=".card"><title css="span"/><url css="a" attribute="href"/></hits>'
        draft = text.replace("</shop>", hits + "</shop>")
        preview = await post(api, "/api/modules/preview", text=draft, query="stool")
        assert preview["fields"] == {"title": 4, "url": 4, "price": 0}
        misfit = await post(api, "/api/modules/preview", text=draft.replace(".card", ".gone"))
        assert not misfit["works"]
        async with api.put("/api/shops/fern/module", json={"text": "<shop>\n<x/></shop>"}) as bad:
            assert "line 2" in (await bad.json())["error"]
        async with api.put("/api/shops/..%2Fout.xml/module", json={"text": text}) as outside:
            assert outside.status == 400
        assert await found(api, "stool") == goods("stool")
        async with api.put("/api/shops/fern/module", json={"text": draft}) as saved:
            assert saved.status == 200
        assert {title for title, _, _ in await found(api, "copper stool")} == {"£19.50"}
    async with api.delete("/api/shops/Fern & Flint") as removed:
        assert (society.folder.shops / (await removed.json())["kept_as"]).read_text() == draft
    assert (await search(api, "stool"))["shops"] == []


@embedded
@pytest.mark.parametrize(
    "action", [a for a in ACTIONS if a.name != "read_page"], ids=lambda a: a.name
)
async def test_only_the_owner_looks_after_shops(action, society):
    guest = User(**vars(society.agents["privacy"].roll.by_name["owner"]) | {"name": "guest"})
    given = {
        name: "x" for name, field in action.arguments.model_fields.items() if field.is_required()
    }
    with pytest.raises(Refused, match="only the owner"):
        await action.run(Caller(society.agents["privacy"], guest, guest.persona, "api"), given)


@embedded
async def test_the_commands_add_check_and_read(folder, society):
    data = ("--data", folder.path)
    async with serving(SmallShop().app) as url:
        status, text = await shopfolk("add", url, *data)
        assert (status, text.startswith("Added Fern & Flint")) == (0, True)
        status, text = await shopfolk("check", "fern-flint", "stool", *data)
        assert (status, f"GET {url}/find?q=stool" in text, "price 4" in text) == (0, True, True)
        status, text = await shopfolk("read", f"{url}/p/0", *data)
        assert (status, "Price: 10.50 (from the visible page)" in text) == (0, True)
        status, text = await shopfolk("read", f"{url}/p/0", "--data", folder.path / "defaults")
        assert (status, "private address" in text) == (1, True)
