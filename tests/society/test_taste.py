"""Seeing, undoing and correcting what a persona has taught."""

import pytest

from agents.learning import journal, store
from agents.society.settings import load_settings
from behaviours.request import request
from ontology.offers import Offer
from ontology.shopping import Rank, Results
from ontology.sourcing import Wish
from scenarios.market.market import DemoSociety
from scenarios.process import api_session, write_settings
from tests.society.support import get, post, search, statuses

pytestmark = pytest.mark.embedded


async def say(api, text, status=200):
    answer = await post(api, "/api/commands", status, text=text)
    return answer["text" if status == 200 else "error"]


async def order(api, query):
    return [hit["url"] for hit in (await search(api, query))["hits"]]


async def weights(api):
    leanings = (await get(api, "/api/profile"))["leanings"]
    return {leaning["text"]: leaning["weight"] for leaning in leanings}


def persona_in(messages):
    return next(m.content.persona for m in messages if hasattr(m.content, "persona"))


async def test_the_shop_that_hides_its_shipping_does_not_fill_the_first_page(demo, api):
    assert len({hit["shop"] for hit in (await search(api, "coffee"))["hits"][:10]}) > 1


async def test_a_repeat_teaches_nothing(demo, api):
    await say(api, "search coffee")
    taught = []
    for _ in range(2):
        for line in ("open 7", "buy 7", "remove 2-3"):
            await say(api, line)
        taught.append(await weights(api))
    assert taught[0] == taught[1] != {}


async def test_undoing_fifty_leaves_no_trace_even_after_later_lessons(demo, api):
    async def shop(*, removing):
        await say(api, "reset profile")
        coffee = await search(api, "coffee")
        await post(api, "/api/feedback", search=coffee["id"], hit=9, action="buy")
        if removing:
            fifty = list(range(1, 51))
            await post(api, "/api/feedback", search=coffee["id"], hit=fifty, action="remove")
        await say(api, "like organic")
        for number in range(10, 30):
            await post(api, "/api/feedback", search=coffee["id"], hit=number, action="browse")
        return coffee

    await shop(removing=False)
    never = await weights(api)
    coffee = await shop(removing=True)
    assert await weights(api) != pytest.approx(never, abs=0.01)
    assert await say(api, "undo") == "Restored 1-50, as if never removed."
    assert await weights(api) == pytest.approx(never, abs=0.001)
    assert (await get(api, f"/api/searches/{coffee['id']}"))["hits"] == coffee["hits"]
    assert "no recent removal" in await say(api, "undo", 404)


async def test_part_of_a_removal_is_undone(demo, api):
    await say(api, "search laptop")
    await say(api, "remove 2 4")
    two = await weights(api)
    await say(api, "undo")
    assert await weights(api) == {}
    await say(api, "remove 2-4")
    await say(api, "undo 3")
    assert await weights(api) == pytest.approx(two, abs=0.001)
    assert "not removed" in await say(api, "undo 3", 404)


async def test_an_old_removal_comes_back_and_says_that_its_lesson_stays(demo, api, monkeypatch):
    monkeypatch.setattr(journal, "STEPS_KEPT", 2)
    for line in ("search laptop", "remove 1", "open 2", "open 3"):
        await say(api, line)
    assert "too late to unlearn" in await say(api, "undo 1")


async def test_undoing_outlasts_the_lists_kept(demo, api, monkeypatch):
    monkeypatch.setattr(store, "LISTS_KEPT", 1)
    for line in ("search laptop", "remove 1", "search tea", "open 3", "search coffee"):
        await say(api, line)
    assert "as if never removed" in await say(api, "undo")


async def test_why_explains_the_list_as_it_was_ranked(demo, api):
    await say(api, "search laptop")
    before = await say(api, "why 1")
    assert "a low price" in before.partition("For it")[2].splitlines()[0]
    await say(api, "buy 10")
    assert await say(api, "why 1") == before
    assert "Beside the hits above, it has: a higher price." in await say(api, "why 9")
    assert "no hit 999" in await say(api, "why 999", 404)


async def test_corrections(demo, api):
    first = await order(api, "laptop")
    assert "a high price will rank higher" in await say(api, "like high prices")
    assert list(await weights(api)) == ["leans to a high price"]
    assert await order(api, "laptop") != first
    await say(api, "forget price")
    assert await order(api, "laptop") == first
    for line in ("dislike auctions", "like shop thistle", "like Organic", "dislike brand Acme"):
        await say(api, line)
    await post(api, "/api/profile/corrections", change="forget", feature="brand", value="acme")
    assert set(await weights(api)) == {
        "leans to a fixed price",
        "likes the shop Thrifty Thistle",
        'likes "organic" in the title',
    }
    assert "one thing" in await say(api, "like two words", 400)
    assert "which brand" in await say(api, "like brand", 400)
    await say(api, "reset profile")
    assert await order(api, "laptop") == first


async def test_a_blocked_shop_is_not_asked_until_unblocked(demo, api, messages):
    assert "the shop Old Hammer" in await say(api, "block hammer")
    await say(api, "reset profile")
    assert "Old Hammer" not in statuses(await search(api, "coffee"))
    assert not demo.market["hammer"].requests
    assert not any("hammer" in m.receiver and "coffee" in repr(m.content) for m in messages)
    assert "no shop named" in await say(api, "block shop Nowhere", 404)
    await say(api, "unblock old hammer")
    assert statuses(await search(api, "coffee"))["Old Hammer"] == "ok"


async def test_brands_are_preferred_and_blocked(demo, api):
    def places(results):
        return [at for at, hit in enumerate(results["hits"]) if "Voltmoth" in hit["title"]]

    neutral = await search(api, "laptop")
    await say(api, "prefer brand voltmoth")
    assert places(await search(api, "laptop"))[0] == 0
    assert sum(places(await search(api, "laptop"))) < sum(places(neutral))
    assert "which you prefer" in (await get(api, "/api/why", hit=1))["text"][0]
    await say(api, "block Voltmoth")
    assert not places(await search(api, "laptop"))
    assert not places(await get(api, f"/api/searches/{neutral['id']}"))


async def test_blocks_hold_for_the_monitor(demo, api, messages):
    await say(api, "block hammer")
    await say(api, "block brand Acme")
    offers = [Offer(title=title, url="http://x/") for title in ("ACME tea", "Acmeister tea")]
    found = {"Old Hammer": offers, "Other": offers}
    asked = Rank(persona=persona_in(messages), wish=Wish(words="tea"), offers=found)
    results = await request(demo.agents["monitor"].board, "learning", asked, Results)
    assert [(hit.shop, hit.offer.title) for hit in results.hits] == [("Other", "Acmeister tea")]


async def test_the_temperatures_can_be_chosen(folder, xmpp, market, clock):
    write_settings(folder.path, xmpp=xmpp, learning={"learner": "temperature"})
    society = DemoSociety(folder, load_settings(folder.settings), market, clock)
    async with society, api_session(society.access) as api:
        for line in ("search laptop", "buy 1"):
            await say(api, line)
        profile = await get(api, "/api/profile")
        assert {leaning["weight"] for leaning in profile["leanings"]} == {0.5}
        assert {"price", "similarity"} <= {leaning["feature"] for leaning in profile["leanings"]}
        for line in ("search laptop", "remove 2", "undo"):
            await say(api, line)
        assert await get(api, "/api/profile") == profile
        assert "average price" in await say(api, "why 1")
        assert "cannot be corrected" in await say(api, "like tea", 400)


async def test_a_removal_near_the_top_of_a_page_is_no_wish_to_pay_more(demo, api):
    found = await post(api, "/api/searches", query="coffee grinder")
    products = list(dict.fromkeys(hit["group"] for hit in found["hits"]))
    removed = [str(hit["id"]) for hit in found["hits"] if hit["group"] in products[1:3]]
    form = {"hits": " ".join(removed), "folded_to": products[19]}
    await api.post(f"/searches/{found['id']}/remove", data=form, raise_for_status=True)
    learned = await weights(api)
    assert learned
    assert "leans to a high price" not in learned
