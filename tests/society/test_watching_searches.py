"""Watches on searches, through the whole society."""

import asyncio
from datetime import datetime

import pytest
from aiohttp import web

from tests.society.support import get, hits_page, post, shop, shop_with_terms, until
from tests.society.test_watching import HOUR, alerts, check, kinds, wait

pytestmark = pytest.mark.embedded


async def test_only_an_arrival_is_news_and_only_once(society, api, owner):
    titles = ["a", "b", "c"]
    async with shop(society, lambda request: hits_page(*titles)):
        await post(api, "/api/watches", query="tea")
        await post(api, "/api/watches", query="green tea")
        for titles[:] in ("abc", "cba", "ab", "abc"):
            assert await check(api) == []
        titles[:] = "dabce"
        assert [(a["kind"], a["title"]) for a in await check(api)] == [("new", "d"), ("new", "e")]
    assert "2 new hits" in await owner.ask("watches")
    assert "2 hits" in await owner.ask("new hits")
    assert "/p/" in await owner.ask("buy 1")
    assert "No new hits" in await owner.ask("new hits")


async def test_a_failed_or_partial_first_check_is_no_baseline(society, api):
    working = set()

    def answer(request):
        page = request.query.get("page", "1")
        if page not in working:
            return web.Response(status=500)
        return hits_page(f"item{page}", after='<a class="next" href="/search?page=2">next</a>')

    extra = '<paging pages="2" css="a.next" attribute="href"/>'
    async with shop(society, answer, extra=extra):
        await post(api, "/api/watches", query="tea")
        for pages in ("", "1", "12", "1", "12"):
            working = set(pages)
            assert await check(api) == []
    assert len((await get(api, "/api/history"))["items"]) == 2


async def test_a_shop_added_later_brings_no_flood(society, api):
    await post(api, "/api/watches", query="tea")
    await check(api)
    async with shop(society, lambda request: hits_page("a", "b")):
        assert await check(api) == []
    assert len((await get(api, "/api/history"))["items"]) == 2


@pytest.mark.parametrize("by", ["query", "url"])
async def test_an_auction_is_looked_at_before_it_ends(demo, api, clock, by):
    hits = (await post(api, "/api/searches", query="backpack in auctions"))["hits"]
    hit = min((hit for hit in hits if hit["shop"] == "Gavel Garden"), key=lambda h: h["ends_at"])
    subjects = {"query": f"{hit['title']} in auctions", "url": hit["url"]}
    await post(
        api,
        "/api/watches",
        **{by: subjects[by]},
        every="1 year",
        below=999 if by == "query" else None,
    )
    await check(api)
    await wait(demo, clock, datetime.fromisoformat(hit["ends_at"]) - clock.now() - HOUR / 2)
    assert kinds(alert for alert in await alerts(api) if alert["url"] == hit["url"]) == ["ending"]


async def test_a_search_goes_ahead_of_waiting_checks(society, api):
    robots = "User-agent: *\nCrawl-delay: 0.4"
    async with shop(society, lambda request: hits_page("a"), robots=robots) as requests:
        [hit] = (await post(api, "/api/searches", query="tea"))["hits"]
        await post(api, "/api/watches", urls=[f"{hit['url']}{number}" for number in range(6)])
        checking = asyncio.create_task(check(api))
        await until(lambda: len(requests) > 2)
        await post(api, "/api/searches", query="coffee")
        await checking
    # Four connections were waiting for a turn. Had they booked ahead, the search would be sixth.
    assert [request.path for request in requests[2:]].index("/search") <= 3


async def test_a_search_goes_ahead_of_a_watched_search(society, api):
    robots = "User-agent: *\nCrawl-delay: 1"
    async with shop(society, lambda request: hits_page("a"), robots=robots) as requests:
        await post(api, "/api/searches", query="tea")
        await post(api, "/api/watches", query="cocoa")
        checking = asyncio.create_task(check(api))
        await until(lambda: society.agents["vendor-mine"].mood().text.endswith("searches: 2"))
        await post(api, "/api/searches", query="coffee")
        await checking
    assert [request.query["q"] for request in requests[1:4]] == ["tea", "coffee", "cocoa"]


async def test_a_blocked_shop_is_not_asked_and_a_blocked_brand_is_no_news(society, api, owner):
    titles = ["a"]
    async with shop(society, lambda request: hits_page(*titles)) as requests:
        await post(api, "/api/watches", query="tea")
        await check(api)
        await owner.ask("block Mine")
        titles.append("b")
        requests.clear()
        assert (await check(api), requests) == ([], [])
        await owner.ask("unblock Mine")
        await owner.ask("block brand Acme")
        assert await check(api) == []
        titles += ["acme-pot", "c"]
        assert [alert["title"] for alert in await check(api)] == ["c"]


async def test_a_limit_in_another_currency_ignores_no_shop(society, api, owner):
    titles = ["a"]
    async with shop(society, lambda request: hits_page(*titles)):
        assert "no current rate to EUR" in await owner.ask("watch tea under 3 eur")
        await post(api, "/api/rates", table="2027-03-01\n1 USD = 0.5 EUR")
        assert await check(api) == []
        titles.append("b")
        assert [alert["title"] for alert in await check(api)] == ["b"]
        for limit in ("2 eur", "4 eur"):
            await owner.ask(f"edit 1 under {limit}")
            await check(api)
            titles.append(limit[0])
            found = await check(api)
    assert [alert["title"] for alert in found] == ["b", "4"]


@pytest.mark.parametrize(("term", "news", "points"), [("separate", ["new"], 0), ("sample", [], 1)])
async def test_a_shops_terms_hold_in_a_watch(society, api, term, news, points):
    titles = ["a"]
    async with shop_with_terms(society, titles, **{term: True}):
        await post(api, "/api/watches", query="tea")
        await check(api)
        titles.append("b")
        assert kinds(await check(api)) == news
    histories = (await get(api, "/api/history"))["items"]
    assert [len(history["points"]) for history in histories] == [points, points]
    assert (await get(api, "/api/watches/1"))["new_hits"] == 0
