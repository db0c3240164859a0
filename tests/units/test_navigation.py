from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.navigation import tallies
from agents.navigation.autopilot import MAX_IN_A_ROW, Budget
from agents.navigation.crowd import Crowd
from agents.navigation.learner import Scene
from agents.navigation.mixer import Mixer
from agents.navigation.pilot import OutOfTurn, Pilot, recall
from agents.navigation.qlearning import EpsilonGreedy, QLearning
from ontology.navigation import Screen
from scenarios.evaluation.habits import long_history
from scenarios.evaluation.schooling import school

every_learner = pytest.mark.parametrize("kind", [Mixer, QLearning, EpsilonGreedy])
quick = settings(max_examples=25, deadline=None, derandomize=True)
MENU = Screen(place="menu", offered=("tea", "coffee", "buy"), safe=("tea", "coffee"))


def taught(learner, keys):
    for key in keys:
        learner.learn(key)
    return learner


def keys_of(learner):
    return [guess.key for guess in learner.suggest()]


def regular(key="tea", visits=30):
    pilot = Pilot(Mixer(), Budget.with_advance())
    for _ in range(visits):
        pilot.step("begin", "", MENU)
        pilot.step("press", key, Screen())
    pilot.engaged = True
    pilot.step("begin", "", MENU)
    return pilot


def counts(mixer):
    return {context: dict(tally.counts) for context, tally in mixer.tallies.items()}


def test_q_values_worked_by_hand():
    learner = taught(QLearning(epsilon=0), "9")
    assert learner.table["", ""] == {"9": pytest.approx(0.3 * 0.8)}
    # Nothing has been tried here, so it explores the user's one other key.
    taught(learner, "d")
    assert learner.table["9", "9"] == pytest.approx({"9": 0.3 * 0.3, "d": 0.24})
    learner.begin()
    assert learner.proposal() == ("9", 0.6)
    taught(learner, "1")
    greedy = 0.24 + 0.3 * (0.6 + 0.65 * 0.24 - 0.24)
    assert learner.table["", ""] == pytest.approx({"9": greedy, "1": 0.24})


def test_a_proposal_with_no_history_earns_a_tenth():
    learner = taught(QLearning("x"), "9")
    assert learner.table["", ""] == pytest.approx({"x": 0.03, "9": 0.24})


@pytest.mark.parametrize(("kind", "explored"), [(QLearning, "a"), (EpsilonGreedy, "abc")])
def test_the_paper_explores_what_was_tried_here_and_its_baseline_anything(kind, explored):
    learner = kind("abc")
    learner.table["", ""] = {"a": 1.0}
    proposals = [learner.begin() or learner.proposal() for _ in range(2000)]
    assert {key for key, reward in proposals if reward != 0.6} == set(explored)
    assert proposals.count(("a", 0.6)) == pytest.approx(1800, abs=50)


@every_learner
@quick
@given(keys=st.lists(st.sampled_from("abcd1"), max_size=40))
def test_asking_changes_nothing_and_guesses_are_well_formed(kind, keys):
    asked = kind()
    for key in keys:
        guesses = asked.suggest()
        assert len({guess.key for guess in guesses}) == len(guesses) <= 3
        assert 0 <= sum(guess.confidence for guess in guesses) <= 1.0001
        asked.learn(key)
    assert asked.suggest() == taught(kind(), keys).suggest()


@every_learner
def test_it_recovers_when_a_habit_changes(kind):
    learner = taught(kind(), "abc" * 300 + "acb" * 20)
    right = 0
    for key in "acb" * 20:
        right += keys_of(learner)[0] == key
        learner.learn(key)
    assert right >= 50


@every_learner
def test_only_what_is_on_the_menu_is_suggested(kind):
    learner = taught(kind(), "aaab" * 20)
    learner.see(Scene(offered=("b", "z")))
    assert keys_of(learner) == ["b"]


def test_the_mixer_counts_presses_where_q_learning_cannot():
    mixer = taught(Mixer(), "tdddddq" * 10 + "tdddd")
    assert keys_of(mixer)[0] == "d"
    assert keys_of(taught(mixer, "d"))[0] == "q"


def test_memory_is_bounded_and_a_long_history_is_still_learned(monkeypatch):
    monkeypatch.setattr(tallies, "MAX_CONTEXTS", 5000)
    mixer, paper, right = Mixer(), QLearning(), {}
    for press in islice(long_history(1, habit=1000), 4000):
        for learner in (mixer, paper):
            right[learner] = right.get(learner, 0) + (press.key in keys_of(learner)[:1])
            learner.learn(press.key)
    assert len(mixer.tallies) == 5000
    assert max(len(tally.counts) for tally in mixer.tallies.values()) == tallies.MAX_FOLLOWERS
    assert right[mixer] > 1.2 * right[paper]


def test_a_crowd_tells_nothing_that_fewer_than_five_did():
    crowd = Crowd()

    def member(name):
        mixer = Mixer()
        mixer.join(crowd, name)
        return mixer

    for name in "1234" * 3:
        taught(member(name), ["news", "secret"] * 5)
    assert not crowd.tallies
    taught(member("5"), ["news", "sport"])
    assert keys_of(member("6")) == ["news"]
    assert not any("secret" in tally.counts for tally in crowd.tallies.values())


def test_schooling_teaches_a_blank_network():
    assert keys_of(taught(Mixer(school(3000)), "abc" * 8))[0] == "a"


@quick
@given(st.lists(st.tuples(st.floats(0.4, 1), st.booleans()), min_size=100, max_size=400))
def test_the_budget_holds_after_every_press(presses):
    budget = Budget()
    for confidence, right in presses:
        budget.count(acted=(acted := budget.allows(confidence)))
        if acted and not right:
            budget.charge()
        assert 100 * budget.wrong <= 3 * budget.presses


def test_the_autopilot_is_off_until_asked_and_presses_only_safe_keys():
    pilot = regular()
    assert pilot.plan == "tea"
    pilot.engaged = False
    assert pilot.plan is None
    buyer = regular("buy")
    assert (buyer.guesses[0].key, buyer.plan) == ("buy", None)
    with pytest.raises(OutOfTurn):
        buyer.step("act", "buy", Screen())


def test_its_own_presses_teach_it_nothing():
    pilot = regular()
    before, weights = counts(pilot.learner), pilot.learner.network.weights.copy()
    for _ in range(5):
        pilot.step("act", "tea", Screen())
        pilot.step("begin", "", MENU)
    assert counts(pilot.learner) == before
    assert np.array_equal(pilot.learner.network.weights, weights)


@pytest.mark.parametrize("steps", [[("cancel", "")], [("act", "tea"), ("undo", "")]])
def test_cancelling_and_undoing_teach_it_and_are_charged(steps):
    pilot = regular()
    sure = pilot.guesses[0].confidence
    for event, key in steps:
        pilot.step(event, key, Screen())
    assert (pilot.plan, pilot.can_undo, pilot.budget.wrong) == (None, False, 1)
    assert pilot.guesses[0].confidence < sure - 0.05


@pytest.mark.parametrize(("key", "wrong"), [("coffee", 1), ("tea", 0)])
def test_another_key_during_the_countdown_is_a_wrong_act(key, wrong):
    pilot = regular()
    pilot.step("press", key, Screen())
    assert pilot.budget.wrong == wrong


@pytest.mark.parametrize(("place", "most"), [(None, MAX_IN_A_ROW), ("here", 1)])
def test_it_cannot_loop(place, most):
    pilot, screen = Pilot(Mixer(), Budget()), Screen(place=place, safe=("down",))
    for _ in range(300):
        pilot.step("press", "down", screen)
    pilot.engaged = True
    for _ in range(most):
        pilot.step("act", "down", screen)
    assert pilot.guesses[0].confidence > 0.95
    assert pilot.plan is None


def test_the_history_gives_the_same_counts_again():
    pilot, history = Pilot(Mixer(), Budget.with_advance()), []
    visit = [("begin", ""), ("press", "tea")]
    for event, key in visit * 30 + visit[:1]:
        history += pilot.step(event, key, MENU)
    pilot.engaged = True
    for event, key in [("cancel", ""), ("press", "coffee")]:
        history += pilot.step(event, key, MENU)
    again = Mixer()
    recall(again, history, again.remember)
    assert counts(again) == counts(pilot.learner)
