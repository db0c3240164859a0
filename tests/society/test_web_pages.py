"""The pages and the picture proxy, over plain HTTP."""

import re
from contextlib import asynccontextmanager
from datetime import timedelta

import pytest
from aiohttp import web

from agents.monitor import inbox
from agents.privacy.doors.web.pictures import Pictures
from agents.privacy.store import all_users, persona_named
from agents.runtime.settings import NetworkSettings
from ontology.alerts import Alert
from scenarios.market.goods import all_goods
from scenarios.market.market import serving
from scenarios.market.pictures import picture
from tests.society.browsing import with_pictures
from tests.society.support import get, hits_page, post, search, shop

pytestmark = pytest.mark.embedded
PNG = picture(all_goods()[0])


async def page(api, path, status=200, **form):
    async with api.post(path, data=form) if form else api.get(path) as response:
        assert response.status == status, await response.text()
        return await response.text()


def showing(*sources, pictures):
    rows = (f'<li><a href="/p{s}">tea {s}</a><b>$5</b><img src="{s}"></li>' for s in sources)
    listing = f"<ul>{''.join(rows)}</ul>"
    return lambda request: (
        web.Response(text=listing, content_type="text/html")
        if request.path == "/search"
        else pictures(request)
    )


async def picture_paths(society, api):
    await with_pictures(society)
    return re.findall(r'src="(/pictures/.*?)"', await page(api, "/searches", query="tea"))


async def test_a_picture_is_fetched_once_and_typed_by_its_bytes(society, api):
    def pictures(request):
        if request.path == "/moved":
            return web.Response(status=302, headers={"Location": "/real"})
        return web.Response(body=PNG, content_type="text/html")

    async with shop(society, showing("/moved", pictures=pictures)) as requests:
        [path] = await picture_paths(society, api)
        for _ in range(2):
            response = await api.get(path)
            assert (response.content_type, await response.read()) == ("image/png", PNG)
    [fetch] = [request for request in requests if request.path == "/real"]
    assert not {"Cookie", "Referer", "Authorization"} & set(fetch.headers)


async def test_only_an_address_that_we_sealed_is_fetched(society, api):
    async with shop(society, showing("/a", pictures=lambda _: web.Response(body=PNG))) as requests:
        [path] = await picture_paths(society, api)
        altered = path[:20] + ("A" if path[20] != "A" else "B") + path[21:]
        for forged in (altered, "/pictures/a", "/pictures/é"):
            await page(api, forged, 404)
        assert (await api.get(path, headers={"Authorization": ""})).status == 401
    assert "/a" not in [request.path for request in requests]


async def test_pictures_keep_to_the_address_rules(society, clock):
    database = society.agents["privacy"].database
    [user] = await database.run(all_users)
    asked = []

    async def answer(request):
        asked.append(request)
        return web.Response(body=PNG)

    app = web.Application()
    app.router.add_get("/a.png", answer)
    pictures = Pictures(NetworkSettings(), clock, database)
    async with serving(app) as url, asynccontextmanager(pictures.running)(app):
        assert (
            await pictures.get(pictures.path(f"{url}/a.png", url, user.persona).rpartition("/")[2])
            is None
        )
    assert asked == []


async def test_a_shop_that_objects_is_asked_for_no_pictures_for_a_while(society, api, clock):
    answers = [web.Response(status=429, headers={"Retry-After": "3600"}), web.Response(body=PNG)]
    async with shop(society, showing("/a", "/bb", pictures=lambda _: answers.pop(0))):
        first, second = await picture_paths(society, api)
        await page(api, first, 404)
        clock.advance(timedelta(minutes=59))
        await page(api, second, 404)
        clock.advance(timedelta(minutes=2))
        assert (await api.get(first)).status == 200


async def test_the_door_keeps_no_query(demo, api, folder):
    await page(api, "/searches/live", query="oolong zqxmarked")
    await page(api, "/watches", what="oolong zqxmarked")
    assert "zqxmarked" in await page(api, "/")
    files = list(folder.path.glob("databases/privacy.*"))
    assert files
    assert not any(b"zqxmarked" in file.read_bytes() for file in files)


async def test_a_followed_search_shows_nothing_that_is_blocked_or_too_dear(demo, api):
    await post(api, "/api/profile/rules", stance="block", subject="brand", name="Copperkettle")
    steps = await page(api, "/searches/live", query="coffee beans under 9 USD in stores")
    prices = re.findall(r"amount\\\">([\d.]+) <", steps)
    assert prices
    assert max(map(float, prices)) <= 9
    assert "Copperkettle" not in steps


async def test_narrowing_is_in_the_api_too(demo, api):
    path = f"/api/searches/{(await search(api, 'coffee'))['id']}"
    hits = (await get(api, path, kind="store", in_stock="true", at_most=12, order="total"))["hits"]
    totals = [float((hit["converted"] or hit)["total"]) for hit in hits]
    assert totals == sorted(totals)
    assert 0 < totals[-1] <= 12
    assert all(hit["bids"] is None and hit["availability"] != "out_of_stock" for hit in hits)
    hits = (await get(api, path, order="unit", shop="Larder & Lamp"))["hits"]
    per_kg = [float(h["unit_price"]["price"]) for h in hits[:10]]
    assert per_kg == sorted(per_kg)
    ends = [hit["ends_at"] for hit in (await get(api, path, order="ending"))["hits"][:10]]
    assert ends == sorted(ends)


async def test_saving_a_watch_changes_only_what_was_edited(demo, api):
    await post(api, "/api/watches", query="tea", below="9 EUR", every="25h 30m", drop_percent=5)
    before = await get(api, "/api/watches/1")
    form = dict(re.findall(r'name="(\w+)" value="(.*?)"', await page(api, "/watches/1")))
    del form["paused"]
    await page(api, "/watches/1", **form | {"drop_percent": "", "below": "8"})
    after = await get(api, "/api/watches/1")
    assert (after["drop_percent"], after["below"], after["currency"]) == (None, "8", None)
    assert after["every"] == before["every"]


async def test_settings_reach_their_actions(society, api, clock):
    await page(api, "/you/schedule", quiet="22:00-7:00", digest="", cap="5", zone="Berlin")
    assert (await get(api, "/api/schedule"))["zone"] == "Europe/Berlin"
    assert "Removed" in await page(api, "/you/channels/chat/remove", csrf="")
    assert "Added" in await page(api, "/you/channels", url="chat")
    assert "1.08" in await page(api, "/you/rates", table=f"{clock.now().date()}\n1 EUR = 1.08 USD")
    assert "organic" in await page(api, "/you/corrections", change="more", about="organic")
    assert "Blocked" in await page(api, "/you/rules", stance="block", name="Acme", back="/you")
    assert "Learn alone" in await page(api, "/you/sharing", on="True")
    await page(api, "/you/reset", csrf="")
    assert (await get(api, "/api/profile"))["leanings"] == []


async def test_home_stands_while_the_monitor_is_down(demo, api):
    await demo.agents["monitor"].stop()
    assert "monitor agent is not answering" in await page(api, "/")


@pytest.mark.parametrize(
    "path", ["/watches/7", "/searches/gone", "/shops/none.xml", "/watches/x", "/static/none.css"]
)
async def test_what_is_not_there_is_not_found(api, path):
    await page(api, path, 404)


async def test_finding_a_watch_by_its_words(demo, api):
    hit = (await search(api, "burrwick grinder in stores"))["hits"][0]
    for plan in ({"url": hit["url"]}, {"query": "tea", "title": "Für Oma"}, {"query": "oolong"}):
        await post(api, "/api/watches", **plan)
    await post(api, "/api/checks")
    for words, ids in {"GRINDER burr": [1], "FÜR tea": [2], "oo": [3], "price": []}.items():
        found = await page(api, "/watches/find", containing=words)
        assert list(map(int, re.findall(r'href="/watches/(\d+)"', found))) == ids


async def test_the_feed_s_address_is_shown_and_revoked(society, api):
    [path] = re.findall(r"/feed/[\w-]+\.atom", await page(api, "/you/feed", show="1"))
    await page(api, path)
    await page(api, "/you/feed/revoke", revoke="1")
    await page(api, path, 404)


async def test_the_inbox_pages_back_to_its_first_alert(society, api):
    titles = ["lamp"]
    async with shop(society, lambda _: hits_page(*titles)):
        await post(api, "/api/watches", query="lamp")
        await post(api, "/api/checks")
        titles.append("lamp shade")
        await post(api, "/api/checks")
    [first] = (await get(api, "/api/alerts"))["items"]
    persona = await society.agents["privacy"].database.run(persona_named, "owner", "default")
    for _ in range(100):
        copy = Alert(**first | {"title": "later"})
        await society.agents["monitor"].database.run(inbox.file, persona, copy)
    path, counts = "/alerts", []
    while path:
        text = await page(api, path)
        counts.append(text.count('<li class="entry'))
        path = "".join(re.findall(r'href="(/alerts\?before=\d+)"', text))
    assert counts == [50, 50, 1]
    assert first["title"] in text


async def test_a_watched_page_is_named_after_its_shop(demo, api, market):
    watch = await post(api, "/api/watches", url=f"{market['larder'].url}/item/1", below=10_000)
    await post(api, "/api/checks")
    for path in ("/", "/watches", f"/watches/{watch['id']}", "/alerts"):
        assert "Larder &amp; Lamp" in await page(api, path)
