"""The owner's view of the society, and what programs read."""

import json
from datetime import timedelta

import aiohttp
import feedparser
import pytest
from axe_playwright_python.async_playwright import Axe
from lxml import etree
from openapi_spec_validator import validate
from playwright.async_api import expect
from prometheus_client.parser import text_string_to_metric_families

from agents.privacy import store
from agents.privacy.actions import ACTIONS
from tests.society.browsing import PHONE, logged_in
from tests.society.support import get, hits_page, post, search, shop
from tests.society.test_web_browser import browser, page  # noqa: F401

pytestmark = pytest.mark.embedded
LATEST = "/api/society/conversations/latest"


@pytest.fixture
async def stranger(folder, running):
    async with aiohttp.ClientSession(running.access["web"]) as session:
        yield session


async def test_a_search_is_traced_with_its_bids_and_without_contents(demo, api):
    await search(api, "coffee")
    trace = await get(api, LATEST)
    assert (trace["kind"], trace["outcome"], trace["awards"]) == ("Search", "done", 5)
    assert [tender["outcome"] for tender in trace["tenders"]] == ["delivered"] * 5
    assert "coffee" not in json.dumps(trace).lower()
    assert (await get(api, LATEST, shops=2))["lifelines"][-1] == "shops"


async def test_a_followed_search_ends_well(demo, api):
    await (await api.post("/searches/live", data={"query": "oolong"})).read()
    listed = (await get(api, "/api/society/conversations"))["items"]
    assert [(one["kind"], one["outcome"], one["failures"]) for one in listed] == [
        ("FollowSearch", "done", 0)
    ]


async def test_only_the_owners_own_requests_are_revealed_and_not_for_long(demo, api, clock):
    await get(api, "/api/society")
    await search(api, "coffee")
    steps = (await get(api, LATEST, reveal="true"))["steps"]
    assert steps[0]["content"]["wish"] == {"words": "coffee"}
    assert all(step["content"] is None for step in steps if step["act"] == "cfp")
    clock.advance(timedelta(minutes=3))
    await demo.settle()
    assert "coffee" not in json.dumps(await get(api, LATEST, reveal="true")).lower()


async def test_another_user_is_neither_shown_nor_let_in(demo, api, stranger):
    privacy = demo.agents["privacy"]
    await privacy.database.run(store.enrol, "guest", "guest@localhost", "guest-token")
    await privacy.reload_users()
    stranger.headers["Authorization"] = "Bearer guest-token"
    await get(api, "/api/society")
    await search(stranger, "coffee")
    trace = await get(api, LATEST, reveal="true")
    assert trace["kind"] == "Search"
    assert all(step["content"] is None for step in trace["steps"])
    await get(stranger, "/api/society", 403)


async def test_looking_leaves_no_trace(demo, api):
    await demo.settle()
    first = await get(api, "/api/society")
    learning = await get(api, "/api/society/agents/learning")
    again = await get(api, "/api/society", after=first["next"])
    assert (again["messages"], again["links"]) == ([], first["links"])
    assert (await get(api, "/api/society/agents/learning"))["received"] == learning["received"]


async def test_health_fails_with_a_core_agent_or_the_link(society, stranger):
    assert await get(stranger, "/healthz") == {"status": "ok", "down": []}
    await society.agents["learning"].stop()
    assert (await get(stranger, "/healthz", 503))["down"] == ["learning"]
    society.agents["privacy"]._redialling.cancel()
    society.agents["privacy"].client.drop()
    assert "xmpp" in (await get(stranger, "/healthz", 503))["down"]


async def test_metrics_parse_and_name_no_query(demo, api, stranger):
    await search(api, "coffee")
    text = await (await api.get("/metrics")).text()
    samples = [one for family in text_string_to_metric_families(text) for one in family.samples]
    calls = [one.value for one in samples if one.labels == {"agent": "learning", "act": "cfp"}]
    assert calls == [5]
    assert "coffee" not in text
    assert (await stranger.get("/metrics")).status == 401


async def test_openapi_is_valid_and_covers_every_action(society, api):
    document = await get(api, "/api/openapi.json")
    validate(document)
    assert sum(map(len, document["paths"].values())) == len(ACTIONS) + 3
    assert {"/api/import/file", "/api/export/{name}"} < set(document["paths"])


async def test_the_feed_holds_alerts_until_it_is_revoked(society, api, stranger):
    titles = ["lamp"]
    async with shop(society, lambda _: hits_page(*titles)):
        await post(api, "/api/watches", query="lamp")
        await post(api, "/api/checks")
        titles.append("lamp &amp; shade")
        await post(api, "/api/checks")
    url = (await get(api, "/api/feed"))["url"]
    body = await (await stranger.get(url)).read()
    feed = feedparser.parse(body)
    assert (feed.version, feed.bozo) == ("atom10", False)
    assert "lamp & shade" in feed.entries[0].title
    root = etree.fromstring(body)
    assert root.findtext("{*}author/{*}name")
    for element in (root, *root.findall("{*}entry")):  # RFC 4287, 4.1.1 and 4.1.2
        assert [len(element.findall(f"{{*}}{tag}")) for tag in ("id", "title", "updated")] == [
            1
        ] * 3
    await api.delete("/api/feed")
    assert (await stranger.get(url)).status == 404
    assert (await get(api, "/api/feed"))["url"] != url


async def test_the_page_follows_a_search_by_keyboard(demo, browser, page):  # noqa: F811
    await page.goto("/society")
    await page.locator("[data-name=privacy]").press("Enter")
    await expect(page.locator("#agent-title")).to_have_text("privacy")
    await page.locator("#try [name=query]").fill("coffee")
    await page.keyboard.press("Enter")
    await expect(page.locator(".tenders .badge.good")).to_have_count(5)
    await expect(page.locator(".spark")).not_to_have_count(0)
    await page.locator("#reveal").press("Enter")
    await expect(page.locator(".steps pre").first).to_contain_text("coffee")
    phone = await logged_in(browser, demo, viewport=PHONE, color_scheme="dark")
    await phone.goto("/society?agent=learning")
    await expect(phone.locator(".lifelines span").last).to_have_text("shops")
    for shown in (page, phone):
        faults = (await Axe().run(shown)).response["violations"]
        assert not [one for one in faults if one["impact"] in ("serious", "critical")]
