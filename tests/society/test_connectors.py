"""The library's connectors, on stand-ins built from the documented shapes and on real replies."""

import json
from contextlib import AsyncExitStack
from datetime import timedelta
from decimal import Decimal
from importlib.resources import files

import pytest
from aiohttp import web

from scenarios.market.platforms import open_platform
from tests.shared import shared
from tests.society.support import add_module, get, post, search, shop, statuses

pytestmark = pytest.mark.embedded
MINUTE = timedelta(minutes=1)
CLOSED = "User-agent: *\nDisallow: /search"


@pytest.fixture
async def platform(society, clock):
    async with AsyncExitStack() as stack:

        async def opened(key, **changes):
            found = await stack.enter_async_context(open_platform(key, clock))
            vars(found).update(changes)
            await add_module(society, found.module())
            return found

        yield opened


@pytest.fixture
async def answered(society, api):
    """Searches through a library module whose shop always gives this answer."""
    async with AsyncExitStack() as stack:

        async def searched(name, body, query, robots=None):
            def answer(request):
                if request.path.endswith("/token"):
                    return web.json_response({"access_token": "t"})
                return web.Response(body=body if isinstance(body, bytes) else body.encode())

            await stack.enter_async_context(shop(society, answer, robots=robots))
            source = (society.folder.shops / "mine.xml").read_text()
            url = source.split('action="')[1].split("/search")[0]
            (society.folder.path / "keys.toml").write_text(f'"{url}" = {{id = "a", secret = "b"}}')
            module = (files("agents.vendor.modules") / "library" / f"{name}.xml").read_text("utf-8")
            await add_module(society, module.replace("https://shop.example", url))
            return await search(api, query)

        yield searched


def prices(results):
    return {
        hit["title"]: (Decimal(hit["price"]), hit["was_price"] and Decimal(hit["was_price"]))
        for hit in results["hits"]
    }


def on_sale(platform, query, most=None):
    lots = platform.lots(platform.stall.find(query)[:most])
    assert lots
    return {lot.good.title: (lot.price, lot.was_price) for lot in lots}


def recorded(name):
    return shared(f"pages/api/{name}.json").read_bytes()


@pytest.mark.parametrize("key", ["shopify", "woocommerce", "magento", "merchant"])
async def test_each_connector_gives_the_shops_own_prices(platform, api, key):
    found = await platform(key)
    results = await search(api, "lamps desk")
    assert prices(results) == on_sale(found, "desk lamp", 10 if key == "shopify" else None)
    assert {hit["currency"] for hit in results["hits"]} == {found.currency}
    assert not any("?" in hit["url"] for hit in results["hits"])
    assert (results["shops"][0]["status"], len(found.requests)) == ("ok", 1)
    assert results["shops"][0]["sample"] is (key == "shopify")
    assert statuses(await search(api, 'unobtainium "}) {page}')) == {found.name: "no-hits"}


@pytest.mark.parametrize("closed", [{"robots": CLOSED}, {"searchable_language": False}])
async def test_shopify_is_read_from_its_catalogue_where_search_is_closed(platform, api, closed):
    found = await platform("shopify", **closed)
    for query in ("desk lamp", "coffee"):
        results = await search(api, query)
        assert (prices(results), results["shops"][0]["sample"]) == (on_sale(found, query), False)
    catalogue = [path for path, _ in found.requests if path.startswith("/products.json")]
    assert len(catalogue) == len(found.stall.goods) // 250 + 1 > 1
    assert ("robots" in closed) is (len(catalogue) == len(found.requests))


async def test_magento_is_not_asked_for_a_page_past_the_last(platform, api):
    found = await platform("magento")
    coffees = [good for good in found.stall.goods if "coffee" in good.words]
    for number, (count, pages) in enumerate(((50, 1), (51, 2))):
        found.stall.goods = [
            type(good)(n, good.brand, f"Blend{number} {n}", 9)
            for n, good in enumerate(coffees[:1] * count)
        ]
        found.requests.clear()
        results = await search(api, f"blend{number}")
        assert (results["shops"][0]["status"], results["shops"][0]["hits"]) == ("ok", count)
        assert len(found.requests) == pages


async def test_a_feed_is_downloaded_once_for_any_query_and_again_when_it_changes(
    platform, society, api, clock
):
    found = await platform("merchant")
    for query, wait in (("coffee", 0), ("lamp", 0), ("backpack", 2)):
        clock.advance(wait * MINUTE)
        await society.settle()
        assert prices(await search(api, query)) == on_sale(found, query)
    found.stall.changes[found.stall.find("lamp")[0].id] = {"price": Decimal("1.23")}
    clock.advance(2 * MINUTE)
    await society.settle()
    assert prices(await search(api, "lamp")) == on_sale(found, "lamp")
    assert list(found.requests) == [("/feed.xml", status) for status in (200, 304, 200)]


@pytest.mark.parametrize("key", ["merchant", "shopify"])
async def test_a_feed_becomes_a_catalogue(platform, api, key):
    found = await platform(key)
    await post(api, "/api/catalogues", name=found.name)
    turn = await post(api, "/api/dialogue")
    assert turn["remaining"] > len((await search(api, "lamp"))["hits"]) > 0
    while turn["step"] == "question":
        turn = await post(api, "/api/dialogue/answers", said="1")
    await post(api, "/api/dialogue/answers", said="buy")
    bought = await post(api, "/api/dialogue/answers", said="yes")
    assert bought["purchase"]["link"].startswith(found.url)


async def test_a_shop_without_a_feed_is_no_catalogue(platform, api):
    found = await platform("magento")
    assert "no feed" in (await post(api, "/api/catalogues", 400, name=found.name))["error"]


async def test_a_deal_has_its_local_price_and_no_vote_score(platform, api):
    found = await platform("feed")
    deals = {title: (now, None) for title, (now, was) in on_sale(found, "coffee").items() if was}
    assert prices(await search(api, "coffee")) == deals != {}


async def test_a_sale_begins_and_ends_though_the_feed_stays_the_same(answered, society, api, clock):
    start = clock.now() + 30 * MINUTE
    feed = f"""<feed xmlns="http://www.w3.org/2005/Atom" xmlns:m="http://base.google.com/ns/1.0">
      <entry><m:title>Kettle</m:title><link href="/k"/><m:price>20.00 EUR</m:price>
      <m:sale_price>15.00 EUR</m:sale_price><m:sale_price_effective_date>
      {start:%Y-%m-%dT%H:%M%z}/{start + 5 * MINUTE:%Y-%m-%dT%H:%M%z}
      </m:sale_price_effective_date></entry></feed>"""
    seen = [prices(await answered("merchant", feed, "kettle"))]
    for wait in (28, 3, 5):
        clock.advance(wait * MINUTE)
        await society.settle()
        seen.append(prices(await search(api, "kettle")))
    assert [one["Kettle"] for one in seen] == [(20, None), (20, None), (15, 20), (20, None)]


async def test_an_error_inside_a_200_is_named_and_its_words_are_not_stored(answered, api):
    error = {"errors": [{"message": "Cannot search for kettle"}], "data": {"products": None}}
    (report,) = (await answered("magento", json.dumps(error), "kettle"))["shops"]
    assert report["status"] == "shop-error"
    assert report["detail"].endswith("Cannot search for kettle")
    trouble = (await get(api, "/api/shops"))["items"][0]["trouble"]
    assert trouble == "the shop answered with an error"


async def test_a_warning_beside_hits_makes_the_answer_partial(answered):
    item = {"title": "Kettle", "itemWebUrl": "/k", "price": {"value": "5.00", "currency": "USD"}}
    answer = {"total": 1, "warnings": [{"message": "Bad filter"}], "itemSummaries": [item]}
    (report,) = (await answered("ebay-api", json.dumps(answer), "kettle"))["shops"]
    assert (report["status"], report["hits"]) == ("partial", 1)
    assert "Bad filter" in report["detail"]


async def test_the_recorded_woocommerce_reply(answered):
    results = await answered("woocommerce", recorded("woocommerce_store_products"), "مجدول 2.5")
    assert list(prices(results).values()) == [(Decimal("2321.84"), Decimal("2496.60"))]
    (hit,) = results["hits"]
    assert hit["currency"] == "EGP"
    assert "<" not in hit["description"]


async def test_the_recorded_shopify_reply(answered):
    results = await answered("shopify", recorded("shopify_products_page4"), "3 blue", CLOSED)
    assert list(prices(results).values()) == [(Decimal("2806.52"), Decimal("2985.66"))]
    assert "/products/cu-pvc-copper-wire-stranded-3-mm-thick?variant=" in results["hits"][0]["url"]


async def test_the_recorded_magento_reply(answered):
    products = json.loads(recorded("magento_graphql_products"))["products_page1_trimmed"]
    found = prices(await answered("magento", json.dumps({"data": {"products": products}}), "x"))
    assert len(found) == 5
    assert found["Tigercore Shuttering Plywood"] == (Decimal("50.4"), None)


@pytest.mark.parametrize("name", ["iphone", "by_image"])
async def test_the_recorded_ebay_replies(answered, messages, name):
    reply = recorded(f"ebay_browse_search_{name}")
    await answered("ebay-api", reply, "iphone")
    (findings,) = (m.content for m in messages if hasattr(m.content, "shortfall"))
    items = json.loads(reply)["itemSummaries"]
    for offer, item in zip(findings.offers, items, strict=True):
        money = item["price"]
        assert str(offer.price) == money.get("convertedFromValue", money["value"])
        assert offer.currency == money.get("convertedFromCurrency", money["currency"])
        assert (offer.condition == "new") is (item["condition"] == "New")
        assert (offer.condition == "refurbished") is ("refurbished" in item["condition"])
        assert "hash" not in offer.url
