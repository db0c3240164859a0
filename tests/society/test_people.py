"""Several users: joining and leaving, quotas, suspension and unmasking."""

from datetime import timedelta
from decimal import Decimal

import pytest

from agents.runtime.link import WrongPassword
from scenarios.person import Person
from scenarios.process import api_session
from tests.society.household import JSON, member, say, status
from tests.society.support import get, heard, post

embedded = pytest.mark.embedded


async def test_a_user_joins_chats_gets_alerts_and_is_removed(demo, api, market, xmpp):
    async with member(api, "Ann") as ann, Person(ann.access["xmpp"]) as chat:
        roster = (await chat.link.get_roster())["roster"]["items"]
        assert {str(jid): item["subscription"] for jid, item in roster.items()} == {
            "privacy@localhost": "both"
        }
        assert (await heard(chat.presences, "ready")).sender == "privacy"
        assert "You are ann" in await chat.ask("account")
        assert "Only the owner" in await chat.ask("status")
        await chat.ask("search nightjar kenya in stores")
        await chat.ask("watch 1")
        for shop in market.values():
            for good in shop.stall.find("nightjar kenya"):
                shop.stall.changes[good.id] = {"price": Decimal(1)}
        await post(ann.api, "/api/checks")
        await heard(chat.news, "Price drop")

        token = await post(ann.api, "/api/tokens", name="script")
        assert await status(ann.browser, "/account") == 200
        assert "for good" in await say(api, "remove user ann")
        assert await status(ann.api, "/api/account") == 200
        assert await say(api, "remove user ann for good") == "Removed ann."
        assert await status(ann.api, "/api/account") == 401
        assert await status(ann.browser, "/account") == 401
        async with api_session(ann.access | token) as script:
            assert await status(script, "/api/account") == 401
        assert not demo.agents["privacy"].knows(ann.access["xmpp"]["jid"])
        if "host" not in xmpp:  # Prosody leaves an open connection alone
            chat.tell("account")
            await chat.link.lost.wait()
    with pytest.raises(WrongPassword):
        await Person(ann.access["xmpp"]).link.log_in()
    await demo.settle()
    before = sum(len(shop.requests) for shop in market.values())
    demo.clock.advance(timedelta(days=2))
    await demo.settle()
    assert sum(len(shop.requests) for shop in market.values()) == before


@embedded
async def test_invitations_and_tokens_end(society, api, clock):
    for name in ("owner", "Monitor", "vendor-x", "a@b", "../x", ""):
        await post(api, "/api/invitations", 400, name=name)
    late = (await post(api, "/api/invitations", name="late"))["url"]
    withdrawn = (await post(api, "/api/invitations", name="bob"))["url"]
    await say(api, "remove user bob")
    assert await status(api, withdrawn, "POST", headers=JSON) == 404
    assert [await status(api, late) for _ in range(2)] == [200, 200]
    clock.advance(timedelta(days=7))
    assert await status(api, late, "POST", headers=JSON) == 404

    async with member(api, "ann") as ann:
        assert await status(api, ann.url, "POST", headers=JSON) == 404
        await post(api, "/api/invitations", 409, name="ann")
        another = (await post(api, "/api/invitations", name="bob"))["url"]
        assert await status(ann.browser, another, "POST") == 409
        token = await post(ann.api, "/api/tokens", name="script")
        async with api_session(ann.access | token) as script:
            assert (await get(script, "/api/account"))["name"] == "ann"
            for line in ("new token other", "new login", "login", "chat account", "pair"):
                await say(script, line, 403)
            assert await status(script, "/login", "POST", data=token) == 401
            await say(ann.api, "revoke token Script")
            assert await status(script, "/api/account") == 401
        renewed = await post(ann.api, "/api/account/login")
        assert await status(ann.api, "/api/account") == 401
        assert await status(ann.browser, "/account") == 401
        async with api_session(ann.access | renewed) as again:
            assert await status(again, "/api/account") == 200


@embedded
async def test_quotas_count_over_all_personae(demo, api, clock):
    async with member(api, "ann") as ann:
        for kind, most in {"searches": 1, "watches": 2, "personae": 2, "channels": 1}.items():
            await say(api, f"quota ann {kind} {most}")
        await say(ann.api, "search kettle")
        await post(ann.api, "/api/watches", query="kettle", paused=True)
        await say(ann.api, "persona new gifts")
        lamp = await post(ann.api, "/api/watches", query="lamp", paused=True)
        beyond = ("search lamp", "watch tea", "persona new work", "add channel json://127.0.0.1")
        for line in beyond:
            assert "your quota" in await say(ann.api, line, 429)
        live = await ann.api.post("/searches/live", data={"query": "lamp"})
        assert "your quota" in await live.text()
        imported = await post(ann.api, "/api/import", content=f"{demo.market['larder'].url}/p/1")
        assert "your quota" in imported["problem"]
        await say(ann.api, f"unwatch {lamp['id']}")
        await post(ann.api, "/api/watches", query="tea", paused=True)
        clock.advance(timedelta(days=1))
        await say(ann.api, "search lamp")
    assert (await get(api, "/api/account"))["quotas"] == {}
    await say(api, "quota owner searches 0", 400)


@embedded
async def test_the_owner_suspends_and_unmasks_and_the_user_is_told(demo, api):
    async def states():
        return [watch["state"] for watch in (await get(ann.api, "/api/watches"))["items"]]

    async with member(api, "ann") as ann, Person(ann.access["xmpp"]) as chat:
        await chat.ask("search kettle")
        running = await post(ann.api, "/api/watches", query="kettle")
        await post(ann.api, "/api/watches", query="lamp", paused=True)
        [persona] = (await get(api, "/api/activity"))["items"]
        assert persona == {"id": persona["id"], "searches": 1, "suspended": False}
        id_ = persona["id"]

        await say(api, f"suspend {id_}", 400)
        assert "ann" not in await say(api, f"suspend {id_} floods the shops")
        await heard(chat.news, "floods the shops")
        assert await states() == ["paused", "paused"]
        for line in ("search tea", "watch tea", f"resume {running['id']}", "check", "buy 1"):
            assert "suspended" in await chat.ask(line)
        live = await ann.api.post("/searches/live", data={"query": "tea"})
        assert "suspended" in await live.text()
        await say(api, f"reinstate {id_}")
        assert await states() == ["active", "paused"]
        await say(ann.api, "search tea")

        assert "belongs to ann" in await say(api, f"unmask {id_} a shop <b>complained</b>")
        await heard(chat.news, "learned that it is yours")
        record = (await get(ann.api, "/api/account"))["record"]
        assert [entry["kind"] for entry in record] == ["unmasked", "reinstated", "suspended"]
        assert "a shop &lt;b&gt;complained" in await (await ann.browser.get("/account")).text()
        await say(api, "unmask 0123456789ab of an own door", 404)


@embedded
async def test_a_user_at_the_quota_can_rotate_but_not_hoard(society, api):
    async with member(api, "ann") as ann:
        await say(api, "quota ann personae 1")
        former = (await post(ann.api, "/api/personae/rotation", descriptor={}))["former"]
        for line in ("rotate carrying nothing", "persona new work"):
            assert "your quota" in await say(ann.api, line, 429)
        await say(ann.api, f"retire persona {former}")
        assert "your quota" in await say(ann.api, f"revive persona {former}", 429)
        await say(ann.api, "rotate carrying nothing")


@embedded
async def test_a_quota_of_no_searches_stops_watching_too(demo, api):
    async with member(api, "ann") as ann:
        await post(ann.api, "/api/watches", query="kettle")
        await say(api, "quota ann searches 0")
        for line in ("watch tea", "check"):
            assert "searches a day: 0" in await say(ann.api, line, 429)


@embedded
@pytest.mark.parametrize("forgetting", ["forget persona default, yes", "forget me, yes"])
async def test_a_suspension_is_not_escaped(demo, api, forgetting):
    async def suspended():
        [one] = (await get(api, "/api/activity"))["items"]  # and not the forgotten one
        assert one["suspended"]
        return one["id"]

    async with member(api, "ann") as ann:
        await say(ann.api, "search kettle")
        [persona] = (await get(api, "/api/activity"))["items"]
        await say(api, f"suspend {persona['id']} floods the shops")
        assert "suspended" in await say(ann.api, "persona new work", 403)
        await say(ann.api, forgetting)
        for line in ("search tea", "persona new work"):
            assert "suspended" in await say(ann.api, line, 403)
        await say(api, f"reinstate {await suspended()}")
        await say(ann.api, "search tea")
        await say(ann.api, "persona new work")
