from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from agents.learning.comparing.exchange import Exchange
from agents.learning.ranking import new_reactions, rank
from agents.learning.temperatures import Temperatures, binned
from ontology.comparing import Rates
from ontology.names import Names
from ontology.offers import Offer
from ontology.shopping import Feedback, Hit
from ontology.sourcing import Wish


def reactions(index, action, earlier=()):
    offer = Offer(title="Tea", url="http://x/")
    hits = [Hit(id=n, group=n, shop="a", offer=offer) for n in range(1, 7)]
    said = Feedback(persona="0" * 64, search="s", hits=(index + 1,), action=action)
    return new_reactions(hits, said, set(earlier))


def test_figure_2_of_the_paper():
    learner = Temperatures({"price": {"low": 3.25, "average": 1.25, "high": 2.75}})
    hits = [{"price": 20}, {"price": 30}, {"price": 10}]
    learner.learn(hits, reactions(1, "browse"))
    assert learner.state() == {"price": {"low": 3.25, "average": 1.0, "high": 3.0}}
    assert learner.scores(hits) == [1.0, 3.0, 3.25]


def test_bins():
    # Mean 0 and deviation 1, so -2, -0.5, 0.5 and 2 lie exactly on the cuts.
    values = [-2, -0.5, 0.5, 2] + [-1.25, 1.25] * 4 + [0] * 9
    names = [hit["x"] for hit in binned([{"x": value} for value in values])]
    assert names[:4] == ["low", "average", "high", "very high"]
    assert binned([{"x": 0.1}, {"x": 0.1}, {"x": 0.1}, {}]) == [{"x": "average"}] * 3 + [{}]


def test_a_hit_is_ignored_once_and_only_above_a_click():
    first = reactions(2, "browse")
    assert first == {0: "ignore", 1: "ignore", 2: "browse"}
    assert reactions(4, "buy", first.items()) == {3: "ignore", 4: "buy"}
    assert reactions(2, "browse", first.items()) == {}
    assert reactions(5, "remove") == {5: "remove"}


@given(st.lists(st.floats(0, 1e6), min_size=1, max_size=20), st.data())
def test_buying_warms_a_hit_and_removing_cools_it(prices, data):
    hits = [{"price": price, "brand": "a"} for price in prices]
    index = data.draw(st.integers(0, len(hits) - 1))
    learner = Temperatures()
    learner.learn(hits, {index: "buy"})
    assert Temperatures(learner.state()).scores(hits)[index] == 1.0
    learner.learn(hits, {index: "remove"})
    assert learner.scores(hits) == [0] * len(hits)


def test_with_no_history_shops_take_turns():
    offers = {shop: [Offer(title=f"{shop}{n}", url="http://x/") for n in "12"] for shop in "ab"}
    hits = rank(
        offers,
        Wish(words="tea"),
        Temperatures(),
        Exchange(Rates(), None),
        datetime.now(UTC),
        Names.under("prefer", []),
    )
    assert [hit.offer.title for hit in hits] == ["a1", "b1", "a2", "b2"]
