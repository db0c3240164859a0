"""Searching and feedback, as the owner meets them in chat and the API."""

import asyncio
import logging
import re
from datetime import timedelta
from decimal import Decimal

import aiohttp
import pytest

from agents.runtime import stanzas
from agents.society.settings import load_settings
from scenarios.market.market import DemoSociety
from scenarios.process import api_session
from tests.society.support import get, post, search, statuses, until


def urls(results):
    return [hit["url"] for hit in results["hits"]]


async def test_every_shop_is_read_exactly(demo, api, clock):
    results = await search(api, "espresso machine")
    assert set(statuses(results).values()) == {"ok"}
    for shop in demo.market.values():
        now = clock.now().replace(second=0, microsecond=0)
        lots = [shop.stall.lot(good, now) for good in shop.stall.find("espresso machine")]
        hits = [hit for hit in results["hits"] if hit["shop"] == shop.stall.name]
        assert {(h["title"], Decimal(h["price"]), h["currency"], h["bids"]) for h in hits} == {
            (lot.good.title, lot.price, shop.stall.currency, lot.bids) for lot in lots
        }
        assert all(bool(hit["ends_at"]) == shop.stall.auction for hit in hits)


async def test_opening_a_hit_changes_the_next_list(demo, owner):
    first = await owner.ask("search coffee")
    assert await owner.ask("search coffee") == first
    link = (await owner.ask("open 7")).splitlines()[1]
    async with aiohttp.ClientSession() as browser, browser.get(link) as page:
        assert page.status == 200
    assert await owner.ask("search coffee") != first


@pytest.mark.embedded
async def test_taste_is_kept_across_a_restart(folder, market, clock):
    lists = []
    for _ in range(2):
        society = DemoSociety(folder, load_settings(folder.settings), market, clock)
        async with society, api_session(society.access) as api:
            lists.append(await search(api, "laptop in stores"))
            if len(lists) == 1:
                await post(api, "/api/feedback", search=lists[0]["id"], hit=9, action="buy")
                lists.append(await search(api, "laptop in stores"))
    assert urls(lists[0]) != urls(lists[1]) == urls(lists[2])


@pytest.mark.embedded
async def test_repeated_feedback_counts_once(demo, api):
    shown = await search(api, "laptop in stores")
    await post(api, "/api/feedback", search=shown["id"], hit=5, action="browse")
    once = await search(api, "laptop in stores")
    for _ in range(3):
        await post(api, "/api/feedback", search=shown["id"], hit="5", action="browse")
    assert urls(await search(api, "laptop in stores")) == urls(once)


@pytest.mark.embedded
async def test_filters(demo, api):
    results = await search(api, "coffee beans under 12 -decaf in stores")
    assert results["hits"]
    assert all(Decimal(hit["price"]) <= 12 for hit in results["hits"])
    assert not any("Decaf" in hit["title"] for hit in results["hits"])
    assert not demo.market["gavel"].requests
    auctions = await search(api, "coffee", kind="auction", market="UK")
    assert statuses(auctions) == {"Old Hammer": "ok"}


@pytest.mark.embedded
async def test_more_and_remove_keep_the_numbers(demo, owner, api):
    await owner.ask("search coffee")
    elsewhere = await search(api, "tea")
    await owner.ask("remove 11-12, 14")
    assert re.findall(r"^(\d+)\.", await owner.ask("more"), re.MULTILINE)[:3] == ["13", "15", "16"]
    assert "Coffee" in await owner.ask("open 1")
    first_two = [hit["id"] for hit in elsewhere["hits"][:2]]
    await post(api, "/api/feedback", search=elsewhere["id"], hit=first_two, action="remove")
    assert urls(await get(api, f"/api/searches/{elsewhere['id']}")) == urls(elsewhere)[2:]


async def test_a_dead_shop_costs_only_the_deadline_and_is_named(demo, api, clock, messages):
    demo.market["hammer"].stall.trouble = "hangs"
    searching = asyncio.create_task(search(api, "coffee"))
    await until(lambda: sum(type(m.content).__name__ == "Findings" for m in messages) == 4)
    await until(lambda: len(demo.agents["learning"].board.conversations) == 6)
    await until(
        lambda: sum(c.is_over for c in demo.agents["learning"].board.conversations.values()) == 4
    )
    clock.advance(timedelta(seconds=demo.settings.learning.deadline_seconds))
    results = await searching
    assert statuses(results)["Old Hammer"] == "timeout"
    assert len({hit["shop"] for hit in results["hits"]}) == 4


async def test_no_other_agent_learns_who_asks_and_no_log_what(demo, owner, messages, caplog):
    caplog.set_level(logging.DEBUG)
    await owner.ask("search coffee -zebrafinch")
    await owner.ask("search zebrafinch")
    assert not any(b"owner" in stanzas.encode(message) for message in messages)
    persona = next(m.content.persona for m in messages if hasattr(m.content, "persona"))
    to_vendors = [stanzas.encode(m) for m in messages if m.receiver.startswith("vendor")]
    assert to_vendors
    assert not any(persona.encode() in stanza for stanza in to_vendors)
    assert "zebrafinch" not in caplog.text
    files = [path for path in demo.folder.path.rglob("*") if path.is_file()]
    holders = {path.name.split(".")[0] for path in files if b"zebrafinch" in path.read_bytes()}
    assert holders == {"learning"}
    databases = [path for path in files if path.parent.name == "databases"]
    assert {p.name.split(".")[0] for p in databases if b"owner@" in p.read_bytes()} == {"privacy"}


@pytest.mark.embedded
async def test_chat_is_helpful_about_mistakes(demo, owner):
    for line, answer in [
        ("open 1", "search first"),
        ("serach tea", 'Did you mean "search tea"?'),
        ("xylophone please", 'Say "search xylophone please"'),
        ("search", "Say what to search for"),
        ("Search: TEA", 'for "TEA"'),
        ("open 9999", "There is no hit 9999"),
        ("open two", "Give a number"),
        ("3", 'Did you mean "open 3"?'),
        ("Help", "buy N"),
        ("search " + "x" * 300, "at most 200"),
        ("status", "privacy: ready"),
    ]:
        assert answer in await owner.ask(line)


@pytest.mark.embedded
async def test_the_api_refuses_with_a_reason(demo, api):
    async with aiohttp.ClientSession(demo.access["web"]) as stranger:
        assert "Bearer" in (await post(stranger, "/api/searches", 401, query="tea"))["error"]
        async with stranger.get("/api/shops", headers={"Authorization": "Bearer no"}) as response:
            assert response.status == 401
    assert "query" in (await post(api, "/api/searches", 400))["error"]
    assert "qurey" in (await post(api, "/api/searches", 400, query="a", qurey="b"))["error"]
    assert "persona" in (await post(api, "/api/searches", 404, query="a", persona="x"))["error"]
    assert (
        "search"
        in (await post(api, "/api/feedback", 404, search="x", hit=1, action="buy"))["error"]
    )
    assert "error" in await get(api, "/api/nothing", 404)
    for body, status in (
        (b"{", 400),
        (b"[]", 400),
        (b"[" * 10**5, 400),
        (b" " * 10**6 + b" ", 413),
    ):
        async with api.post("/api/searches", data=body) as response:
            assert (response.status, "error" in await response.json()) == (status, True)


@pytest.mark.embedded
async def test_lists_page_by_cursor(demo, api):
    first = await get(api, "/api/shops", limit=3)
    rest = await get(api, "/api/shops", limit=3, cursor=first["next"])
    assert (len(first["items"]), len(rest["items"]), rest["next"]) == (3, 2, None)
