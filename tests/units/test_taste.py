import json
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from agents.learning.features import features, paper_features
from agents.learning.learner import skipped
from agents.learning.taste import Scorer, Taste, fit_prior, similar, suggestions
from ontology.offers import Offer
from scenarios.benchmarks.result_pages import labelled_pages, offers_on
from scenarios.market.stalls import demo_stalls
from tests.shared import shared

NOW = datetime(2026, 1, 1, tzinfo=UTC)
COLOURS = [{"colour": "red"}, {"colour": "blue"}, {"colour": "green"}]


def offer(title, price, currency="USD", **more):
    return Offer(title=title, url="https://shop.test/", price=price, currency=currency, **more)


def order(taste, hits):
    scores = taste.scores(hits)
    return sorted(range(len(hits)), key=lambda index: -scores[index])


def market(query, taste):
    """The demo shops' hits, as this taste would show them."""
    lots = [(s, s.lot(good, NOW)) for s in demo_stalls() for good in s.find(query)[:40]]
    offers = [
        offer(x.good.title, x.price, s.currency, brand=x.good.brand, bids=x.bids, ends_at=x.ends_at)
        for s, x in lots
    ]
    hits = features(offers, query, NOW, [stall.key for stall, _ in lots])
    return [hits[index] for index in order(taste, hits)]


def fan(hits, index, times=1):
    taste = Taste()
    for _ in range(times):
        taste.learn(hits, {index: "buy"})
    return taste


@pytest.mark.parametrize(
    ("query", "accessory"), [("coffee", "filters"), ("laptop", "sleeve"), ("headphones", "case")]
)
def test_the_demo_market_shows_the_thing_before_its_accessories(query, accessory):
    hits = market(query, Taste())
    places = [place for place, hit in enumerate(hits) if accessory in hit["title"]]
    assert min(places) > len(hits) / 2
    assert len(Counter(hit["shop"] for hit in hits[:20])) >= 3


# Model-labelled: the positions, from 0, of what is plainly not the thing asked for.
@pytest.mark.parametrize(
    ("name", "query", "strays"),
    [("ebay-de-2022", "apple", [0, 1, 29, 30, 38, 58]), ("amazon-br-2021", "notebook dell", [47])],
)
def test_accessories_sink_on_real_pages(name, query, strays):
    pages = labelled_pages(Path(shared("pages")).parent)
    offers = offers_on(next(page.page for page in pages if page.name == name))
    assert set(strays) <= set(order(Taste(), features(offers, query, NOW))[-12:])


@pytest.mark.parametrize(
    "worse",
    [
        offer("Case for Pear Phone", 9),
        offer("Tempered glass for Pear Phone", 60),
        offer("Pear Phone", 250, availability="out_of_stock"),
        offer("Pear Phone", None),
        offer("Plum Tablet", 250),
    ],
)
def test_what_sinks_with_no_history(worse):
    offers = [worse, offer("Pear Phone with case", 300), offer("Pear Phone Max", 500)]
    assert order(Taste(), features(offers, "pear phone", NOW)) == [1, 2, 0]


def test_an_accessory_that_is_asked_for_is_none():
    offers = [offer("Pear Phone Case", 9), offer("Pear Phone", 300)]
    assert order(Taste(), features(offers, "pear phone cases", NOW)) == [0, 1]


def test_no_shop_or_currency_is_favoured():
    offers = [offer("Tea", 5), offer("Tea", 9), offer("Tea", 500, "JPY"), offer("Tea", 900, "JPY")]
    scores = Taste().scores(features(offers, "tea", NOW, "aabb"))
    assert scores[:2] == pytest.approx(scores[2:])


def test_a_shop_gains_nothing_by_keeping_shipping_or_an_old_price_to_itself():
    offers = [offer("Tea", 5), offer("Tea", 5, shipping=4), offer("Tea", 5, was_price=9)]
    scores = Taste().scores(features([*offers, offer("Tea", 20)], "tea", NOW))
    assert scores[0] == scores[1] == scores[2] > scores[3]


def test_a_brand_and_the_query_count_once():
    (hit,) = features([offer("Dune & Dale Green Tea", 5, brand="Dune & Dale")], "tea", NOW)
    assert (hit["brand"], hit["title"]) == ("dune & dale", ["green"])


def test_a_low_bid_is_cheap_only_near_the_end():
    bids = [offer("Tea", 3, bids=1, ends_at=NOW + timedelta(hours=h)) for h in (48, 0.1)]
    assert order(Taste(), features([*bids, offer("Tea", 5), offer("Tea", 9)], "tea", NOW))[:3] == [
        1,
        2,
        0,
    ]
    assert set(paper_features(bids, "tea", NOW)[0]) == {"price", "bids", "time left", "similarity"}


@pytest.mark.parametrize(
    "wanted",
    [
        lambda hit: hit["relative price"] > 1,
        lambda hit: hit["shop"] == "thistle",
        lambda hit: hit["brand"] == "voltmoth",
        lambda hit: "auction" in hit,
    ],
    ids=["dear", "shop", "brand", "auction"],
)
def test_one_open_carries_to_another_query(wanted):
    taste = Taste()
    before = sum(map(wanted, market("laptop", taste)[:20]))
    shown = market("headphones", taste)
    opened = next(place for place, hit in enumerate(shown) if place > 2 and wanted(hit))
    taste.learn(shown, skipped(opened, ()) | {opened: "browse"})
    assert sum(map(wanted, market("laptop", taste)[:20])) > before


def test_passing_over_cheap_hits_for_a_dear_one_turns_the_price_round():
    taste = Taste()
    shown = market("headphones", taste)
    opened = next(place for place, hit in enumerate(shown) if hit["relative price"] > 1)
    taste.learn(shown, skipped(opened, ()) | {opened: "browse"})
    assert market("laptop", taste)[0]["relative price"] > 0


def test_removing_a_whole_page_teaches_against_the_next():
    taste, hits = Taste(), [COLOURS[0]] * 50 + [COLOURS[1]] * 10
    taste.learn(hits, dict.fromkeys(range(50), "remove"))
    assert order(taste, COLOURS) == [1, 2, 0]


def test_old_taste_outlives_its_lessons_and_then_fades():
    taste, sizes, liking = fan(COLOURS, 1, times=10), [{"size": "s"}, {"size": "l"}] * 10, []
    for turn in range(400):
        taste.learn(sizes, {turn % 2: "buy"})
        liking.append(taste.learned()["colour", "=blue"])
    assert liking[30] > 1
    assert 0 < liking[-1] < liking[30] / 3


def test_an_explanation_adds_up_to_the_score():
    taste = fan(market("laptop", Taste()), 30)
    hits = market("laptop", taste)
    scores, reasons = (
        taste.scores(hits),
        Scorer.from_state(taste.basis()).explain(hits, -1, len(hits)),
    )
    assert sum(r.effect for r in reasons) == pytest.approx(scores[-1] - sum(scores) / len(scores))
    assert min(reasons, key=lambda r: r.effect).text == "an accessory"


def test_the_user_sees_corrects_and_erases_what_was_learned():
    taste = fan(COLOURS, 1, times=3)
    assert taste.summary()[0].text == "likes the colour blue"
    taste.adjust("colour", "green", by=5)
    assert order(Taste(taste.state()), COLOURS) == [2, 1, 0]
    taste.forget("colour", "blue")
    assert "blue" not in json.dumps(taste.state())
    taste.forget("colour")
    assert taste.scores(COLOURS) == [0, 0, 0]


def test_a_prior_needs_five_contributors_and_so_does_each_feature():
    crowd = [fan(COLOURS, 1) for _ in range(5)]
    assert fit_prior([*crowd[:4], Taste()]) is None
    prior = fit_prior([*crowd, *(fan(COLOURS, 2) for _ in range(4))])
    assert ("colour", "=green") not in prior.keys
    assert order(Taste(prior=prior), COLOURS)[0] == 1


def test_a_contributor_who_leaves_leaves_no_trace():
    crowd = [fan(COLOURS, 1) for _ in range(5)]
    later = Taste(prior=fit_prior([*crowd, fan(COLOURS, 0)]))
    later.learn(COLOURS, {1: "buy"})
    after, never = fit_prior([*crowd, later]), fit_prior([*crowd, fan(COLOURS, 1)])
    assert (after.keys, after.mean.tolist()) == (never.keys, never.mean.tolist())


def test_suggestions_come_from_five_similar_personae():
    me = fan(COLOURS, 1).learned()
    others = {f"p{n}": fan(COLOURS, int(n < 5)).learned() for n in range(10)}
    liked = {f"p{n}": ["kettle" if n < 5 else "pan", *(["rare"] * 2 * (n < 4))] for n in range(10)}
    assert suggestions(me, others, liked) == ["kettle"]
    del others["p0"]
    assert similar(me, others) == []
