from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.catalogue.dialogue.machine import advance
from agents.catalogue.dialogue.state import Scene, State
from agents.catalogue.dialogue.turns import turn_of
from agents.catalogue.dialogue.walk import place_of
from agents.catalogue.trees.tree import Answer
from ontology.catalogue import Option, Reply, Turn
from ontology.catalogue_hearing import meanings
from scenarios.evaluation.catalogue import METHODS, depths
from scenarios.evaluation.customers import zipf
from tests.catalogue.support import CITY

WEIGHTS = zipf(CITY, np.random.default_rng(0))
SCENES = {
    method: Scene("cars", build(CITY, WEIGHTS, None), date(2027, 3, 1), viewings=True)
    for method, build in METHODS.items()
}
SCENE = SCENES["shortest"]


def reply(scene, state, said="", **more):
    return advance(scene, state, Reply(persona="0" * 64, said=said, **more))


def after(*replies, scene=SCENE):
    move = None
    for said in replies:
        move = reply(scene, move.state if move else State(), said)
    return move


def seek(scene, row, waiving=lambda: False):
    """Gives the first true answer, or "don't mind". Returns the number of turns."""
    state = State()
    while state.step == "question":
        place = place_of(scene.tree, state.trail)
        fitting = (
            key
            for key, option in place.options.items()
            if (option.condition.holds([row])[0] if isinstance(option, Answer) else option == row)
        )
        key = "don't mind" if place.answers and waiving() else next(fitting, "more")
        state = reply(scene, state, key=key).state
        assert state.number < 80
    assert state.product == CITY.keys[row]
    return state.number


@pytest.mark.parametrize("scene", SCENES.values(), ids=SCENES)
def test_the_dialogue_takes_the_turns_that_the_evaluation_counts(scene):
    assert [seek(scene, row) for row in range(len(CITY))] == depths(scene.tree).tolist()


@pytest.mark.parametrize("scene", SCENES.values(), ids=SCENES)
@pytest.mark.parametrize("chance", [0.2, 1])
def test_dont_mind_loses_no_product(scene, chance):
    random = np.random.default_rng(0)
    for row in range(0, len(CITY), 29):
        seek(scene, row, lambda: random.random() < chance)


def test_a_favourite_that_was_passed_over_is_still_found_by_its_attributes():
    favourite = SCENE.tree.root.question.named[0]
    answers = (
        item for item in place_of(SCENE.tree, ()).options.items() if isinstance(item[1], Answer)
    )
    key = next((key for key, answer in answers if answer.condition.holds([favourite])[0]), "more")
    state = reply(SCENE, State(), key=key).state
    while favourite not in (place := place_of(SCENE.tree, state.trail)).options.values():
        assert place.has_more
        state = reply(SCENE, state, "more").state


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*"111223344556678900*#", "", "yes", "zzz"]), max_size=30))
def test_any_replies_keep_the_turn_sound_and_bind_only_on_a_yes(replies):
    scene, state = SCENE, State()
    for said in replies:
        before, move = turn_of(scene, state), reply(scene, state, said)
        state = State.model_validate_json(move.state.model_dump_json())
        scene = scene if move.cart is None else replace(scene, cart=move.cart)
        options = turn_of(scene, state).options
        assert len({o.label for o in options}) == len({o.key for o in options}) == len(options)
        assert bool(move.link or move.viewing) == (before.binding and said in ("1", "yes"))


def test_back_and_start_over_retrace_the_way():
    assert after("more", "5", "back").state.trail == ("more",)
    assert after("more", "1", "start over").state == State(number=3)
    assert after("back").notice == "This is the first question."


def test_second_prompts_grow_more_helpful():
    assert after("").notice.startswith("I did not hear anything. Say an option or its number")
    assert "don't mind (0)" in after("", "zzz").notice
    assert "did not catch" in reply(SCENE, State(), misheard=True).notice
    assert after("", "zzz", "more").state.misses == 0


def test_a_late_answer_changes_nothing():
    state = after("1", "buy").state
    move = reply(SCENE, state, "1", turn=state.number - 1)
    assert (move.state, move.link) == (state, None)


def test_a_time_taken_meanwhile_is_not_booked():
    state = after("1", "book", "1", "1").state
    move = reply(replace(SCENE, booked={state.product: {state.at}}), state, "yes")
    assert (move.viewing, move.state.step) == (None, "day")


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("2.", ["b"]),
        ("number two", ["b"]),
        ("four", ["c"]),
        ("CITROEN please", ["a"]),
        ("citreon", ["a"]),
        ("under 5000", ["b"]),
        ("under 5001", []),
        ("under", ["b", "d"]),
        ("I don’t mind", ["don't mind"]),
        ("#", ["cart"]),
        ("yess", []),
        ("yes", ["yes"]),
    ],
)
def test_hearing(said, meant):
    labels = {
        "a": "Citroën",
        "b": "under 5,000",
        "c": "doors four",
        "d": "6 to under 9",
        "yes": "yes",
    }
    options = [
        Option(key=key, label=label, digit=digit, binding=key == "yes")
        for digit, (key, label) in enumerate(labels.items(), 1)
    ]
    assert (
        meanings(Turn(number=0, catalogue="", step="question", prompt="", options=options), said)
        == meant
    )
