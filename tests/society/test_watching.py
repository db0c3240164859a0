"""Watches on product pages, through the whole society."""

import asyncio
import json
from contextlib import asynccontextmanager
from datetime import timedelta
from pathlib import Path

import pytest
from aiohttp import web

from behaviours.errors import Refused
from behaviours.request import query, request
from ontology import watching
from ontology.alerts import Alerts, FetchAlerts
from ontology.content import Done
from scenarios.market.market import serving
from scenarios.market.shelf import Shelf
from scenarios.process import access, api_session, started, write_settings
from tests.society.support import get, post, until

pytestmark = pytest.mark.embedded
STORIES = json.loads(Path(__file__).with_name("stories.json").read_text())
HOUR, DAY = timedelta(hours=1), timedelta(days=1)
UNCLEAR = """<title>Atlas</title><script type="application/ld+json">{"@type": "Product",
"name": "Atlas", "offers": {"price": 37, "priceCurrency": "USD"}}</script><h1>Atlas</h1>
<div class=hard><i>Hardback</i><b class=big>$%s</b></div>
<div class=soft><i>Paperback</i><b class=big>$%s</b></div><button>Add to cart</button>"""


@asynccontextmanager
async def open_shelf(kind=Shelf):
    shelf = kind()
    async with serving(shelf.app) as shelf.url:
        yield shelf


@pytest.fixture
async def shelf():
    async with open_shelf() as shelf:
        yield shelf


async def watch(api, url, **terms):
    return (await post(api, "/api/watches", url=url, **terms))["id"]


async def check(api):
    await post(api, "/api/checks")
    return await alerts(api)


async def alerts(api):
    return (await get(api, "/api/alerts", limit=1000))["items"]


def kinds(found):
    return [alert["kind"] for alert in found]


async def wait(society, clock, duration):
    clock.advance(duration)
    await society.settle()


async def test_every_story(society, api, shelf):
    told = {}
    for number, story in enumerate(STORIES):
        steps = ["status 403" if step == "403" else step for step in story["steps"]]
        id_ = await watch(api, shelf.stock(str(number), steps[0]), **story["watch"])
        for step in steps:
            shelf.stock(str(number), step)
            found = await check(api)
        told[story["name"]] = kinds(a for a in found if a["watch"] == id_)
    assert told == {story["name"]: story["alerts"] for story in STORIES}


async def test_one_page_is_one_fetch_one_watch_and_one_alert(society, api, shelf):
    url = shelf.stock("a", "100")
    first = await watch(api, url)
    assert await watch(api, f"{url}?utm_source=mail#reviews") == first
    await post(api, "/api/watches", urls=[url, shelf.stock("b", "95")])
    await check(api)
    assert shelf.fetches == {"a": 1, "b": 1}
    shelf.stock("a", "80")
    [alert] = await check(api)
    assert (alert["old_price"], alert["price"], alert["why"]) == (
        "100",
        "80",
        "20% under its recent high",
    )
    assert [item["price"] for item in (await get(api, "/api/watches"))["items"]] == ["80", "80"]


async def test_a_month_of_watching(society, api, shelf, clock):
    id_ = await watch(api, shelf.stock("a", "100"), every="twice a day", until="30 days")
    await check(api)
    for half_day in range(64):
        shelf.stock("a", {10: "99", 50: "70", 51: "70", 62: "10"}.get(half_day, "100"))
        await wait(society, clock, 12 * HOUR)
    assert shelf.fetches["a"] == 60
    [alert] = await alerts(api)
    assert alert["why"] == "30% under its recent high, and the lowest in 25 days"
    [history] = (await get(api, "/api/history", watch=id_))["items"]
    assert [point["price"] for point in history["points"]] == ["100", "99", "100", "70", "100"]
    assert history["appraisal"].items() >= {"lowest": "70", "verdict": "usual"}.items()
    assert (await get(api, f"/api/watches/{id_}"))["state"] == "ended"


async def test_downtime_has_one_catch_up_and_a_pause_none(society, owner, shelf, clock):
    assert "100 USD" in await owner.ask(f"watch {shelf.stock('a', '100')} hourly")
    await wait(society, clock, 10 * DAY)
    assert shelf.fetches["a"] == 2
    assert "paused" in await owner.ask("pause 1")
    await wait(society, clock, DAY)
    assert shelf.fetches["a"] == 2
    await owner.ask("resume 1")
    await society.settle()
    assert shelf.fetches["a"] == 3
    assert "under 120 · every 2h" in await owner.ask("edit 1 every 2h under 120")
    assert "1 alert" in await owner.ask("check now")
    assert "under" not in await owner.ask("edit 1 no target")
    await owner.ask("remove watch 1")
    assert "nothing" in await owner.ask("watches")
    assert "your target of 120" in await owner.ask("alerts")


@pytest.mark.parametrize("failure", ["status 500", "status 403", "status 404", "captcha"])
async def test_one_outage_is_one_notice_and_one_recovery(society, api, shelf, failure):
    for name in "abcdef":
        await watch(api, shelf.stock(name, "100"))
    await check(api)
    for step, notices in ((failure, 1), ("100", 2)):
        shelf.steps = dict.fromkeys(shelf.steps, step)
        for _ in range(5):
            found = await check(api)
        assert kinds(found) == ["problem"] * notices
    assert "work again" in found[1]["why"]


async def test_a_resting_shop_is_tried_once_but_never_inside_retry_after(society, api, shelf):
    for name in "abcdef":
        await watch(api, shelf.stock(name, "status 403"))
    await check(api)
    for step, tries in (("status 403", 1), ("status 429 600", 1), ("100", 0)):
        shelf.steps = dict.fromkeys(shelf.steps, step)
        shelf.fetches.clear()
        await check(api)
        assert shelf.fetches.total() == tries


async def test_a_forbidden_page_does_not_silence_its_neighbours(society, api, shelf):
    await watch(api, shelf.stock("bad", "status 403"))
    await check(api)
    await watch(api, shelf.stock("good", "70"), below=80)
    assert "target" in kinds(await check(api))


async def test_a_hanging_host_delays_no_other_and_no_chat(society, api, owner, shelf, clock):
    class Hanging(Shelf):
        async def answer(self, request):
            await asyncio.Event().wait()

    async with open_shelf(Hanging) as hanging:
        await watch(api, hanging.stock("a", "1"))
        await watch(api, shelf.stock("a", "70"), below="80")
        assert "still checking 1" in await owner.ask("check")
        assert kinds(await alerts(api)) == ["target"]


async def test_an_unchanged_page_is_not_sent_again(society, api):
    class Validating(Shelf):
        async def answer(self, request):
            if request.headers.get("If-None-Match") == '"1"':
                return web.Response(status=304)
            response = await super().answer(request)
            response.headers["ETag"] = '"1"'
            return response

    async with open_shelf(Validating) as shelf:
        url = shelf.stock("a", "70")
        await watch(api, url)
        await check(api)
        await watch(api, url, below=80)
        assert kinds(await check(api)) == ["target"]
        assert shelf.fetches["a"] == 1


async def test_an_unclear_price_is_asked_once_for_the_shop(society, api, owner, shelf):
    answer = await owner.ask(f"watch {shelf.stock('a', UNCLEAR % ('30.00', '12.00'))}")
    assert "Which is the price?" in answer
    [question] = await check(api)
    assert "pick 1" in question["why"]
    amounts = [one["amount"] for one in (await get(api, "/api/watches/1"))["candidates"]]
    assert "12.00" in await owner.ask(f"pick 1 {amounts.index('12.00') + 1}")
    assert "21.00" in await owner.ask(f"watch {shelf.stock('b', UNCLEAR % ('30.00', '21.00'))}")
    assert await check(api) == [question]


async def test_no_persona_can_touch_another(society, api, shelf):
    id_ = await watch(api, shelf.stock("a", "70"), below=80)
    [alert] = await check(api)
    await post(api, "/api/commands", text="persona new other")
    privacy = society.agents["privacy"]
    persona = privacy.user_with_token(society.access["token"]).persona
    board, other = privacy.board, {"persona": persona}
    for asked in (
        watching.EditWatch(watch=id_, **other),
        watching.RemoveWatch(watch=id_, **other),
        watching.PickPrice(watch=id_, candidate=1, **other),
        watching.CheckWatches(watch=id_, patience=HOUR, **other),
        watching.TakeNewHits(watch=id_, **other),
    ):
        with pytest.raises(Refused, match="no watch"):
            await request(board, "monitor", asked, Done)
    for asked, answer, field in (
        (FetchAlerts(ids=(alert["id"],), **other), Alerts, "alerts"),
        (watching.ListAlerts(**other), watching.Inbox, "alerts"),
        (watching.ListWatches(**other), watching.Watches, "watches"),
        (watching.ListHistories(**other), watching.Histories, "histories"),
    ):
        assert getattr(await query(board, "monitor", asked, answer), field) == ()


async def test_an_imported_history_is_the_baseline(society, api, shelf, clock):
    points = [
        watching.PricePoint(at=clock.now() - days * DAY, price=price)
        for days, price in ((40, 90), (30, 90), (20, 100))
    ]
    plans = [
        watching.WatchPlan(urls=[url], histories=[{"url": url, "points": points}], terms=terms)
        for name, terms in (("a", {}), ("b", {"paused": True}), ("c", {"lowest_in": 60}))
        for url in [shelf.stock(name, "85 EUR")]
    ]
    privacy = society.agents["privacy"]
    persona = privacy.user_with_token(society.access["token"]).persona
    asked = watching.AddWatches(persona=persona, plans=plans)
    await request(privacy.board, "monitor", asked, watching.WatchesAdded)
    [alert] = await check(api)
    assert (alert["watch"], alert["why"]) == (
        1,
        "15% under its recent high, and the lowest in 40 days",
    )


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({}, "url or a query"),
        ({"url": "ftp://shop.example/a"}, "http"),
        ({"url": "http://[shop/a"}, "valid"),
        ({"query": "tea", "below": "cheap"}, "below"),
        ({"query": "tea", "below": -1}, "below"),
        ({"query": "tea", "every": 0}, "every"),
        ({"query": "tea", "until": "2020-01-01"}, "passed"),
        ({"query": "tea", "drop_percent": 120}, "drop_percent"),
    ],
)
async def test_a_bad_watch_is_refused_with_the_cause(society, api, body, named):
    assert named in (await post(api, "/api/watches", 400, **body))["error"]


async def test_each_alert_is_listed_once_across_kills(tmp_path, shelf):
    write_settings(tmp_path)
    names = [str(number) for number in range(40)]
    for price, kill_after in (("100", None), ("90", 5), ("90", 40), ("90", None)):
        urls = [shelf.stock(name, price) for name in names]
        async with started(tmp_path) as process, api_session(access(tmp_path)) as api:
            for url in urls:
                await watch(api, url)
            if kill_after is None:
                found = await check(api)
                continue
            shelf.fetches.clear()
            checking = asyncio.create_task(check(api))
            await until(lambda: shelf.fetches.total() >= kill_after)  # noqa: B023
            process.kill()
            await process.wait()
            await asyncio.gather(checking, return_exceptions=True)
    assert sorted(alert["url"] for alert in found) == sorted(urls)
