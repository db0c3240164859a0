import json
from collections import defaultdict
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from agents.catalogue.trees import paper, popularity
from agents.catalogue.trees.classes import popularity_classes, with_newcomers
from agents.catalogue.trees.ranges import roundest
from agents.catalogue.trees.shortest import shortest_tree
from agents.catalogue.trees.tree import planted
from agents.runtime.tables import read_table
from run_agents import app
from scenarios.car_city import UCI_ATTRIBUTES, cars_csv
from scenarios.evaluation.catalogue import METHODS, depths, huffman_bound, paths
from scenarios.evaluation.customers import by_attributes, zipf
from tests.catalogue.support import CITY, catalogue, even, is_true
from tests.shared import shared

quick = settings(max_examples=40, deadline=None, derandomize=True)


def check_paths(found, table, names):
    prompts = defaultdict(set)
    for row, path in enumerate(found):
        for depth, answer in enumerate(path):
            prompts[tuple(path[:depth])].add(answer)
            column, _, label = answer.partition(": ")
            if answer not in ("more", names[row]) and column != "product name":
                assert is_true(label, table.texts(column)[row]), (answer, table.rows[row])
    assert all(len(options - {"more"}) <= 5 for options in prompts.values())
    ends = set(map(tuple, found))
    assert len(ends) == len(found)
    assert not ends & prompts.keys()


@quick
@given(st.integers(1, 150), st.integers(0, 10**6), st.sampled_from(list(METHODS)))
def test_every_product_is_reached_by_true_answers(size, seed, method):
    random = np.random.default_rng(seed)
    columns = [
        random.choice(["more", "mug", "jug", "big jug"], size),
        random.choice(["?", *(f"brand {c}" for c in "abcdefghijklmnopq"[: seed % 18])], size),
        np.where(
            random.random(size) < seed % 3 / 3,
            "",
            random.normal(0, 40, size).round(seed % 4).astype(str),
        ),
        random.integers(1, 2 + seed % 7, size).astype(str),
    ]
    text = "name,brand,offset,legs\n" + "".join(
        ",".join(r) + "\n" for r in zip(*columns, strict=True)
    )
    products, weights = (
        catalogue(text),
        random.random(size) ** (seed % 30) * (random.random(size) < 0.8),
    )
    weights[0] = 1
    tree = METHODS[method](products, weights / weights.sum(), None)
    check_paths(paths(tree), read_table(text.encode()), products.names)


@pytest.mark.parametrize("kind", [zipf, by_attributes])
@pytest.mark.parametrize(
    ("file", "wanted"), [("automobile_imports85", UCI_ATTRIBUTES), ("epa_vehicles_2011_2015", None)]
)
def test_the_default_tree_is_near_the_bound_and_far_under_the_papers(file, wanted, kind):
    content = shared(f"catalogues/{file}.csv").read_bytes()
    products = catalogue(content, wanted)
    weights = kind(products, np.random.default_rng(11))
    tree = shortest_tree(products, weights)
    check_paths(paths(tree), read_table(content), products.names)
    assert weights @ depths(tree) <= 1.05 * huffman_bound(weights)
    assert weights @ depths(tree) <= (0.75 if kind is zipf else 0.9) * weights @ depths(
        paper.paper_tree(products, weights)
    )


@pytest.mark.parametrize("kind", [zipf, by_attributes])
def test_twenty_events_do_no_harm_on_average(kind):
    impersonal, gains = depths(shortest_tree(CITY, even(CITY))), []
    for seed in range(10):
        weights = kind(CITY, random := np.random.default_rng(seed))
        guessed = popularity.estimated(CITY, random.multinomial(20, weights).astype(float))
        gains.append(weights @ (impersonal - depths(shortest_tree(CITY, guessed))))
    assert np.mean(gains) > 0


@pytest.mark.parametrize(
    ("above", "up_to", "number"), [(8921, 10245, 10000), (0.31, 0.37, 0.35), (-3, 2, 0), (4, 5, 5)]
)
def test_bounds_are_round(above, up_to, number):
    assert roundest(above, up_to) == number


def test_the_huffman_bound_by_hand():
    # Of seven, the two rarest share one of the six ways.
    assert huffman_bound(np.array([0.3, 0.2, 0.15, 0.1, 0.1, 0.1, 0.05])) == pytest.approx(1.15)


def test_popularity_and_its_classes_by_hand():
    weights = popularity.normalised(np.array([7.0, 2, 0, 0]))
    assert weights == pytest.approx([0.725, 0.225, 0.025, 0.025])
    assert popularity_classes(weights).tolist() == [4, 1, 0, 0]


def test_intervals_have_equal_width_and_missing_is_its_own_option():
    (size,) = catalogue("name,size\na,0\nb,19\nc,20\nd,100\ne,?\n").attributes
    feature = paper.discrete(size)
    labels = [feature.conditions[value].label for value in feature.values]
    assert labels == ["under 20", "under 20", "20 to under 40", "80 and up", "not given"]


def test_abb_drops_the_irrelevant_and_the_redundant():
    a, b, noise = np.array([[0, 0, 1, 1] * 2, [0, 1, 0, 1] * 2, [0] * 4 + [1] * 4])
    assert paper.inconsistency(a, a ^ b) == 4
    assert paper.abb([noise, a, b, 1 - a], a ^ b) == (1, 2)


@quick
@given(st.integers(0, 10**6))
def test_abb_finds_a_smallest_set(seed):
    random = np.random.default_rng(seed)
    columns, classes = random.integers(0, 3, (6, 14)), random.integers(0, 2, 14)

    def rate(kept):
        groups = sum((columns[i] * 3**i for i in kept), np.zeros(14, int))
        return paper.inconsistency(groups, classes)

    fitting = (s for n in range(7) for s in combinations(range(6), n) if rate(s) == rate(range(6)))
    kept = paper.abb(list(columns), classes)
    assert (rate(kept), len(kept)) == (rate(range(6)), len(next(fitting)))


def test_the_papers_tree_by_hand():
    # Colour first sets the favourite apart at once. Size first would list it among four.
    rows = ["red,small", *["blue,small"] * 3, *["blue,large"] * 3]
    products = catalogue("colour,size\n" + "\n".join(rows))
    weights = np.array([0.4, 0.18, 0.18, 0.18, 0.02, 0.02, 0.02])
    # Colour first: 0.4 + 0.6 x 3 = 2.2 turns. Size first: 2 for all, so Pd is 0.5.
    assert depths(paper.paper_tree(products, weights)).tolist() == [2] * 7
    # Colour first: 0.55 + 0.45 x 3 = 1.9 turns.
    weights = np.array([0.55, 0.14, 0.14, 0.14, 0.01, 0.01, 0.01])
    assert depths(paper.paper_tree(products, weights)).tolist() == [1] + [3] * 6


def test_the_order_is_the_best_of_all_permutations():
    weights = by_attributes(CITY, np.random.default_rng(3))
    features = [paper.discrete(attribute) for attribute in CITY.attributes[:4]]

    def turns(order):
        ordered = [features[index] for index in order]
        return weights @ depths(planted(CITY, weights, paper.in_order(ordered, weights), None))

    best = paper.best_order([feature.values for feature in features], weights)
    assert turns(best) == pytest.approx(min(map(turns, permutations(range(4)))))


def test_a_new_product_gets_the_popularity_of_its_predicted_class():
    products = catalogue("name,colour\n" + "a,red\n" * 3 + "b,blue\n" * 4 + "c,red\nd,blue\n")
    weights = np.array([9.0] * 3 + [1] * 4 + [0, 0])
    placed = with_newcomers(paper.paper_tree(products, weights, np.arange(7)), np.array([7, 8]))
    assert placed[7:] == pytest.approx([9 / 41, 1 / 41])


def test_a_new_customer_borrows_from_the_five_most_similar_and_never_from_fewer():
    mine, liked, other, secret = (CITY.keys[row] for row in range(4))
    alike, unlike = [{mine: 2, liked: 5}] * 4, [{other: 9}] * 6
    assert popularity.with_neighbours(CITY, {mine: 1}, alike) == {mine: 1}
    scores = popularity.with_neighbours(CITY, {mine: 1}, [*unlike, *alike, {mine: 5, secret: 1}])
    assert scores.keys() == {mine, liked}
    assert popularity.with_neighbours(CITY, {mine: 30}, unlike) == {mine: 30}


@pytest.mark.parametrize("method", METHODS)
def test_the_evaluate_command(tmp_path, method):
    (cars := tmp_path / "cars.csv").write_text(cars_csv())
    (weights := tmp_path / "weights").write_text("weight\n" + "1\n" * 311 + "689\n")
    command = f"evaluate catalogue {cars} --attributes Make,colour,price --popularity {weights}"
    result = CliRunner().invoke(app, f"{command} --method {method} --paths {tmp_path / 'out'}")
    found = [json.loads(line) for line in (tmp_path / "out").read_text().splitlines()]
    names = catalogue(cars_csv(), ["make", "colour", "price"]).names
    check_paths(found, read_table(cars.read_bytes()), names)
    turns = (sum(map(len, found)) + 688 * len(found[-1])) / 1000
    assert f"expected turns {turns:.3f}" in " ".join(result.output.split())
    weights.write_text("1\n2\n")
    assert "312 products, but 2 weights" in CliRunner().invoke(app, command).output
