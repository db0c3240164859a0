"""Groups, totals, exchange rates and separate hits, through the running society."""

import re
from datetime import timedelta
from decimal import Decimal

import pytest

from agents.learning import store
from tests.society.support import get, post, search, shop_with_terms

pytestmark = pytest.mark.embedded
RATES = "2027-03-01\n1 USD = 0.92 EUR\n1 USD = 0.79 GBP"
PER_DOLLAR = {"USD": 1, "EUR": Decimal("0.92"), "GBP": Decimal("0.79")}


def numbers(answer):
    return [int(number) for number in re.findall(r"^(\d+)\.", answer, re.MULTILINE)]


def dollars(hit, field):
    return Decimal(hit[field]) / PER_DOLLAR[hit["currency"]]


async def reactions(society, results):
    stored = await society.agents["learning"].database.run(store.reactions_to, results["id"])
    return {results["hits"][index]["id"]: kind for index, kind in stored}


async def test_a_group_is_one_product_and_its_offers_go_by_total(demo, api):
    await post(api, "/api/rates", table=RATES)
    results = await search(api, "coffee beans")
    hits = results["hits"]
    pairs = {(hit["title"], hit["group"]) for hit in hits}
    assert len(pairs) == len(dict(pairs)) == len({group for _, group in pairs}) < len(hits)
    assert (results["conversion"]["currency"], results["conversion"]["day"]) == (
        "USD",
        "2027-03-01",
    )
    for hit in hits:
        assert Decimal(hit["total"]) == Decimal(hit["price"]) + Decimal(hit["shipping"] or 0)
        assert abs(Decimal((hit["converted"] or hit)["total"]) - dollars(hit, "total")) < 0.006
        assert hit["unit_price"]["per"] == "kg"
    folded = next(hit for hit in hits if hit["id"] != hit["group"])
    offers = (await get(api, "/api/offers", search=results["id"], hit=folded["id"]))["hits"]
    same = [hit for hit in hits if hit["title"] == folded["title"]]
    assert offers == sorted(same, key=lambda hit: dollars(hit, "total"))


async def test_a_limit_crosses_currencies_only_at_fresh_rates(demo, api, clock):
    await post(api, "/api/rates", table=RATES)
    everything = (await search(api, "kenya beans in stores"))["hits"]
    for limit, most in (("20 gbp", 20 / PER_DOLLAR["GBP"]), ("20", 20)):
        hits = (await search(api, f"kenya beans under {limit} in stores"))["hits"]
        expected = {hit["url"] for hit in everything if dollars(hit, "price") <= most}
        assert {hit["url"] for hit in hits} == expected
        assert len({hit["currency"] for hit in hits}) == 3
    clock.advance(timedelta(days=15))
    await demo.settle()
    stale = await search(api, "kenya beans under 1 gbp in stores")
    assert {(hit["currency"], hit["converted"]) for hit in stale["hits"]} == {
        ("EUR", None),
        ("USD", None),
    }
    assert stale["conversion"]["unlimited"] == ["EUR", "USD"]
    assert "too old" in stale["conversion"]["problems"][0]


async def test_a_bad_table_leaves_the_good_one(society, api, owner):
    assert "rates update" in await owner.ask("rates")
    assert "0.79 GBP" in await owner.ask(f"rates set {RATES}")
    assert (
        "future" in (await post(api, "/api/rates", 400, table="2072-03-01 1 USD = 2 EUR"))["error"]
    )
    assert (await get(api, "/api/rates"))["table"]["rates"]["EUR"] == "0.92"


async def test_only_what_chat_showed_counts_as_ignored(demo, api):
    async def say(text):
        return await post(api, "/api/commands", text=text)

    answer = await say("search coffee")
    assert numbers(answer["text"]) == list(range(1, 11))
    await say("open 25")
    assert await reactions(demo, answer["data"]) == dict.fromkeys(range(1, 11), "ignore") | {
        25: "browse"
    }

    results = (await say("search coffee"))["data"]
    folded = next(h for h in results["hits"] if h["id"] != h["group"] and 1 < h["group"] <= 10)
    assert folded["id"] in numbers((await say(f"compare {folded['group']}"))["text"])
    assert folded["url"] in (await say(f"buy {folded['id']}"))["text"]
    passed = dict.fromkeys(range(1, folded["group"]), "ignore")
    assert await reactions(demo, results) == passed | {folded["id"]: "buy"}


async def test_separate_hits_stand_apart_teach_nothing_and_are_not_kept(demo, api, owner, clock):
    async with shop_with_terms(demo, [f"zebrafinch-{letter}" for letter in "abcde"], separate=True):
        results = await search(api, "coffee")
        answer = await owner.ask("search coffee")
    assert [hit["title"][-1] for hit in results["hits"][-5:]] == list("abcde")
    assert [hit["separate"] for hit in results["hits"][-6:]] == [False] + [True] * 5
    first, second = numbers(answer.partition("From Apart")[2])[:2]
    assert "/p/zebrafinch-a" in await owner.ask(f"open {first}")
    await post(api, "/api/feedback", search=results["id"], hit=first, action="buy")
    await post(api, "/api/feedback", search=results["id"], hit=second, action="remove")
    assert (
        len((await get(api, f"/api/searches/{results['id']}"))["hits"]) == len(results["hits"]) - 1
    )
    assert await reactions(demo, results) == {}
    files = [path for path in demo.folder.path.rglob("*") if path.is_file()]
    assert not any(b"zebrafinch" in path.read_bytes() for path in files)
    clock.advance(timedelta(minutes=61))
    assert "no longer held" in await owner.ask(f"open {first}")
