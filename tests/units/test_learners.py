"""The exam that every ranking learner must pass."""

import json
from math import isfinite
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.learning.learner import skipped
from agents.learning.taste import Taste
from agents.learning.temperatures import Temperatures

pytestmark = pytest.mark.parametrize("kind", [Taste, Temperatures])
exam = settings(max_examples=60, deadline=None, derandomize=True)

values = (
    st.integers(-(10**6), 10**6).map(lambda cents: cents / 100)
    | st.sampled_from(["red", "blue", "yes", "no", ""])
    | st.lists(st.sampled_from(["red", "big", "tin"]), max_size=3)
)
lists = st.lists(
    st.dictionaries(st.sampled_from(["price", "colour", "title", "size"]), values),
    min_size=1,
    max_size=8,
)


@st.composite
def events(draw):
    hits = draw(lists)
    reaction = st.sampled_from(["buy", "browse", "ignore", "remove"])
    return hits, draw(st.dictionaries(st.integers(0, len(hits) - 1), reaction, max_size=3))


histories = st.lists(events(), max_size=5)


def taught(kind, history):
    learner = kind()
    for hits, reactions in history:
        learner.learn(hits, reactions)
    return learner


@exam
@given(histories, lists)
def test_scoring_changes_nothing_whatever_features_come_and_go(kind, history, hits):
    learner = taught(kind, history)
    before = json.dumps([learner.state(), hits])
    scores = learner.scores(hits)
    assert len(scores) == len(hits)
    assert all(map(isfinite, scores))
    assert learner.scores([]) == []
    assert learner.scores(hits) == scores
    assert json.dumps([learner.state(), hits]) == before


@exam
@given(histories, lists)
def test_state_survives_a_round_trip(kind, history, hits):
    learner = kind()
    for shown, reactions in history:
        learner.scores(shown)
        learner.learn(shown, reactions)
    again = kind(json.loads(json.dumps(learner.state(), allow_nan=False)))
    assert again.scores(hits) == pytest.approx(learner.scores(hits), abs=0.01)


@exam
@given(histories, lists)
def test_the_order_of_hits_is_irrelevant(kind, history, hits):
    mirrored = [
        (shown[::-1], {len(shown) - 1 - index: what for index, what in reactions.items()})
        for shown, reactions in history
    ]
    scores = taught(kind, mirrored).scores(hits[::-1])[::-1]
    assert scores == pytest.approx(taught(kind, history).scores(hits), abs=1e-6)


@pytest.mark.parametrize(("reaction", "sign"), [("buy", 1), ("browse", 1), ("remove", -1)])
def test_a_reaction_moves_its_hit(kind, reaction, sign):
    hits = [{"colour": "red"}, {"colour": "blue"}]
    red, blue = taught(kind, [(hits, {1: reaction})]).scores(hits)
    assert sign * (blue - red) > 0


def test_memory_is_bounded(kind):
    learner, random, sizes = kind(), Random(0), []
    for _ in range(400):
        hits = [
            {"price": random.random(), "shop": f"s{n}", "title": [str(random.random())] * 2}
            for n in range(10)
        ]
        learner.learn(hits, skipped(clicked := random.randrange(10), ()) | {clicked: "buy"})
        sizes.append(len(json.dumps(learner.state())))
    assert max(sizes) < 1.3 * max(sizes[:200])
