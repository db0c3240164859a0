"""A vendor agent against shops that behave in particular ways."""

import asyncio
from datetime import timedelta
from ipaddress import ip_network

import pytest
from aiohttp import web

from agents.society.launcher import Society
from agents.society.settings import load_settings
from scenarios.process import api_session, write_settings
from tests.society.support import MODULE, add_module, get, heard, hits_page, search, shop, statuses

MINUTE = timedelta(minutes=1)


def searches(requests):
    return [request for request in requests if request.path != "/robots.txt"]


def titles(results):
    return sorted(hit["title"] for hit in results["hits"])


async def test_modules_are_picked_up_mended_and_dropped_without_a_restart(demo, owner, api):
    path = demo.folder.shops / "My Shop.xml"
    good = (demo.folder.shops / "demo-larder.xml").read_text().replace('name="q"', 'name="q" ')
    good = good.replace("Larder &amp; Lamp", "Mine").replace("/search", "/search?mine=1")
    path.write_text(good.replace('css=".price"', 'css=".price["'))
    await heard(owner.news, "My Shop.xml, line 13")
    results = await search(api, "tea")
    assert sorted(statuses(results).values()) == ["broken-module"] + ["ok"] * 5
    path.write_text(good)
    await heard(owner.news, "Mine can now be searched")
    assert statuses(await search(api, "tea"))["Mine"] == "ok"
    path.unlink()
    await demo.vendors.reconcile()
    assert len((await get(api, "/api/shops"))["items"]) == 5


@pytest.mark.embedded
async def test_no_hits_and_unreadable_are_different_answers(society, api):
    pages = {"none": '<p class="none">Nothing</p>', "changed": "<p>Welcome</p>"}
    async with shop(society, lambda r: web.Response(text=pages[r.query["q"]])):
        assert statuses(await search(api, "none")) == {"Mine": "no-hits"}
        assert statuses(await search(api, "changed")) == {"Mine": "unreadable"}


@pytest.mark.embedded
async def test_a_recent_answer_is_bid_from_memory(society, api, clock, messages):
    async with shop(society, lambda _: hits_page("a")) as requests:
        for wait in (0 * MINUTE, 0 * MINUTE, 2 * MINUTE):
            clock.advance(wait)
            await search(api, "tea")
    bids = [message.content.source for message in messages if message.performative == "propose"]
    assert (bids, len(searches(requests))) == (["live", "cached", "live"], 2)


@pytest.mark.embedded
async def test_a_busy_shop_gets_a_second_round_and_no_request(society, api, clock, messages):
    async with shop(society, lambda _: hits_page("a")) as requests:
        await search(api, "tea")
        clock.advance(2 * MINUTE)
        await society.settle()
        host = society.vendors._fetcher.host(f"http://{requests[0].host}")
        host.learn_robots("User-agent: *\nCrawl-delay: 600", clock.now())
        messages.clear()
        assert titles(await search(api, "tea")) == ["a"]
        assert [m.performative for m in messages].count("cfp") == 2
        assert statuses(await search(api, "coffee")) == {"Mine": "busy"}
        await society.settle()
        assert (len(searches(requests)), host.reserved) == (1, 0)


@pytest.mark.embedded
async def test_of_two_agents_for_one_shop_only_one_fetches(society, api):
    async with shop(society, lambda _: hits_page("a")) as requests:
        await add_module(society, (society.folder.shops / "mine.xml").read_text(), "copy")
        assert (titles(await search(api, "tea")), len(searches(requests))) == (["a"], 1)


@pytest.mark.embedded
async def test_paging_stops_at_a_repeat_and_keeps_what_it_has_on_an_error(society, api):
    def pages(request):
        number = int(request.query.get("p", 1))
        if number == 2 and request.query["q"] == "fragile":
            return web.Response(status=500)
        link = f'<a id="next" href="?q={request.query["q"]}&p={number + 1}">next</a>'
        return hits_page(f"p{min(number, 2)}", after=link)

    paging = '<paging pages="9" css="#next" attribute="href"/>'
    async with shop(society, pages, extra=paging) as requests:
        assert (titles(await search(api, "tea")), len(searches(requests))) == (["p1", "p2"], 3)
        results = await search(api, "fragile")
        assert (titles(results), statuses(results)) == (["p1"], {"Mine": "partial"})


@pytest.mark.embedded
async def test_private_addresses_are_refused_by_default_by_number_and_by_name(folder):
    write_settings(folder.path, network={})
    async with (
        Society(folder, load_settings(folder.settings)) as society,
        api_session(society.access) as api,
        shop(society, lambda _: hits_page("a")) as requests,
    ):
        by_name = (folder.shops / "mine.xml").read_text().replace("127.0.0.1", "localhost")
        await add_module(society, by_name.replace("Mine", "Named"), "named")
        results = await search(api, "tea")
    assert statuses(results) == {"Mine": "private-address", "Named": "private-address"}
    assert not requests


@pytest.mark.embedded
async def test_a_redirect_cannot_leave_the_allowed_addresses(folder):
    write_settings(folder.path, network={"allow_private": [str(ip_network("127.0.0.1"))]})
    async with (
        Society(folder, load_settings(folder.settings)) as society,
        api_session(society.access) as api,
        shop(society, lambda _: hits_page("a"), name="Inner", host="127.0.0.2") as inner,
    ):
        target = (folder.shops / "inner.xml").read_text().split('action="')[1].split('"')[0]
        async with shop(society, lambda _: web.Response(status=302, headers={"Location": target})):
            assert statuses(await search(api, "tea"))["Mine"] == "private-address"
    assert not inner


@pytest.mark.embedded
async def test_the_shop_gets_the_query_as_text_an_honest_name_and_no_cookie(society, api):
    async with shop(society, lambda _: hits_page("a", headers={"Set-Cookie": "id=1"})) as requests:
        for query in ("tea", "a&b=c #ü {page}"):
            await search(api, query)
    assert dict(requests[-1].query) == {"q": "a&b=c #ü {page}"}
    assert requests[-1].headers["User-Agent"].startswith("Shopfolk/")
    assert not {"Cookie", "Referer"} & set(requests[-1].headers)


@pytest.mark.embedded
async def test_a_hostile_title_stays_one_line_of_text(society, owner):
    title = "&lt;/body&gt;&#1;\x1b[2J\n2. Fake\u202e"
    page = f'<li><a href="/x">{title}</a><b>$5</b><li><a href="javascript:x()">bad</a><b>$1</b>'
    async with shop(society, lambda _: web.Response(text=page)):
        lines = (await owner.ask("search tea")).splitlines()
    assert lines[1] == "1. </body>[2J 2. Fake · 5 USD at Mine"
    assert len(lines) == 3


@pytest.mark.embedded
async def test_robots_txt_is_obeyed(society, api):
    robots = "User-agent: Shopfolk\nDisallow: /search?q=secret"
    async with shop(society, lambda _: hits_page("a"), robots=robots) as requests:
        for query, status in (("secret", "robots"), ("tea", "ok"), ("secret", "robots")):
            assert statuses(await search(api, query)) == {"Mine": status}
    assert [request.path_qs for request in requests] == ["/robots.txt", "/search?q=tea"]


@pytest.mark.embedded
async def test_retry_after_is_kept_across_a_restart(folder, clock):
    answers = [hits_page("a"), web.Response(status=429, headers={"Retry-After": "3600"})]
    first = Society(folder, load_settings(folder.settings), clock=clock)
    await first.__aenter__()
    async with shop(first, lambda _: answers.pop()) as requests:
        async with api_session(first.access) as api:
            assert statuses(await search(api, "tea")) == {"Mine": "rate-limited"}
        await first.__aexit__()
        async with Society(folder, first.settings, clock=clock) as second:
            for wait, status in ((59 * MINUTE, "rate-limited"), (2 * MINUTE, "ok")):
                clock.advance(wait)
                await second.settle()
                async with api_session(second.access) as api:
                    assert statuses(await search(api, "tea")) == {"Mine": status}
    assert len(searches(requests)) == 2


@pytest.mark.embedded
async def test_an_unchanged_page_is_not_sent_again(society, api, clock):
    def tagged(request):
        if request.headers.get("If-None-Match") == '"1"':
            return web.Response(status=304)
        return hits_page("a", headers={"ETag": '"1"'})

    async with shop(society, tagged) as requests:
        await search(api, "tea")
        clock.advance(2 * MINUTE)
        assert titles(await search(api, "tea")) == ["a"]
    assert "If-None-Match" in requests[-1].headers


@pytest.mark.embedded
async def test_identical_searches_at_once_share_one_fetch(society, api, messages):
    async def when_all_are_awarded(request):
        while [m.performative for m in messages].count("accept-proposal") < 3:  # noqa: ASYNC110
            await asyncio.sleep(0.005)
        await society.agents["learning"].client.round_trip()
        await society.agents["vendor-mine"].client.round_trip()
        return hits_page("a")

    async with shop(society, when_all_are_awarded) as requests:
        results = await asyncio.gather(*(search(api, "tea") for _ in range(3)))
    assert (list(map(titles, results)), len(searches(requests))) == ([["a"]] * 3, 1)


@pytest.mark.embedded
async def test_a_shop_that_is_gone_is_named(society, api):
    async with shop(society, lambda _: hits_page("a")):
        pass
    assert statuses(await search(api, "tea")) == {"Mine": "unreachable"}
    await add_module(society, MODULE.format(name="Mine", url="http://127.0.0.1:99999", extra=""))
    assert statuses(await search(api, "tea")) == {"mine": "broken-module"}


@pytest.mark.embedded
@pytest.mark.parametrize(("max_age", "downloads"), [(60, 1), (0, 2)])
async def test_only_a_forced_search_reads_a_recent_catalogue_again(
    folder, clock, max_age, downloads
):
    write_settings(folder.path, learning={"max_age_seconds": max_age})
    async with (
        Society(folder, load_settings(folder.settings), clock=clock) as society,
        api_session(society.access) as api,
        shop(society, lambda _: hits_page("tea"), extra="<filter/>") as requests,
    ):
        await add_module(society, (folder.shops / "mine.xml").read_text().replace("{query}", "all"))
        for _ in range(2):
            assert titles(await search(api, "tea")) == ["tea"]
            clock.advance(2 * MINUTE)
    assert len(searches(requests)) == downloads


@pytest.mark.embedded
async def test_a_module_that_cannot_start_is_logged_once_and_tried_again(society, api, caplog):
    obstacle = society.folder.path / "secrets" / "vendor-mine.password"
    for times in (1, 2):
        obstacle.unlink(missing_ok=True)
        obstacle.mkdir()
        async with shop(society, lambda _: hits_page("a")):
            await society.vendors.reconcile()
            assert caplog.text.count("no agent for mine.xml") == times
            obstacle.rmdir()
            await society.vendors.reconcile()
            await society.settle()
            assert statuses(await search(api, "tea")) == {"Mine": "ok"}
        (society.folder.shops / "mine.xml").unlink()
        await society.vendors.reconcile()
