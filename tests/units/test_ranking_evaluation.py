from random import Random
from statistics import fmean
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from agents.learning.taste import Taste
from agents.runtime.tables import read_table
from scenarios.evaluation.choices import read_choices
from scenarios.evaluation.choosers import KINDS, simulated
from scenarios.evaluation.commands import commands
from scenarios.evaluation.metrics import reciprocal_rank, spearman, top_1
from scenarios.evaluation.ranking import alone, reactions, replay, together
from tests.shared import shared


def rows(seed, people):
    random = Random(seed)
    return [
        f"{person},{turn},i,{int(item == chosen)},{random.random() * 10**seed},{brand}"
        for person in people
        for turn in range(4)
        for chosen in [random.randrange(3)]
        for item, brand in enumerate(random.choices("abc", k=3))
    ]


def evaluate(folder, lines, *options):
    (folder / "in.csv").write_text("\n".join(["person,round,item,chosen,price,brand", *lines]))
    # A group with one command is invoked without that command's name.
    name = ["ranking"] if len(commands.registered_commands) > 1 else []
    arguments = [*name, str(folder / "in.csv"), "--scores", str(folder / "out.csv"), *options]
    return CliRunner().invoke(commands, arguments)


@pytest.mark.parametrize("options", [[], ["--shared"], ["--learner", "temperature"]])
def test_nothing_from_later_rows_is_used(tmp_path, options):
    lines, cut, columns = rows(1, range(12)), 10 * 12 + 6, []
    # From the cut on, the first round differs only in its choice, and the rest in everything.
    fields = [line.split(",") for line in lines[cut : cut + 3]]
    turned = [",".join([*f[:3], fields[at - 1][3], *f[4:]]) for at, f in enumerate(fields)]
    for version in (lines, lines[:cut] + turned + rows(3, range(12))[cut + 3 :]):
        assert evaluate(tmp_path, version, *options).exit_code == 0
        header, *scores = (tmp_path / "out.csv").read_text().split()
        assert (header, len(scores)) == ("score", len(lines))
        columns.append(scores)
    assert columns[0][: cut + 3] == columns[1][: cut + 3]
    assert columns[0] != columns[1]


def test_the_plot_has_both_learners(tmp_path):
    result = evaluate(tmp_path, rows(1, range(2)), "--plot", str(tmp_path / "rho.svg"))
    assert "MRR" in result.output
    assert len(ElementTree.parse(tmp_path / "rho.svg").findall("{*}polyline")) == 2


def test_a_round_without_a_choice_is_refused(tmp_path):
    result = evaluate(tmp_path, ["1,1,a,0,2,x", "1,1,b,0,3,y"])
    assert result.exit_code == 1
    assert "line 2 needs exactly one chosen item" in result.output


def test_ties_count_as_in_a_random_order():
    assert top_1([2, 2, 1], 0) == 0.5
    assert reciprocal_rank([3, 2, 2], 2) == pytest.approx((1 / 2 + 1 / 3) / 2)
    assert spearman([1, 1, 1], [1, 2, 3]) == 0
    assert spearman([1, 2, 30], [1, 3, 2]) == pytest.approx(0.5)


def test_outcomes_become_reactions():
    assert reactions([0, 1, 0], rated=False) == {0: "ignore", 1: "buy"}
    assert reactions([3, 9, 1, 7, 4], rated=True) == {
        0: "ignore",
        1: "buy",
        2: "remove",
        3: "browse",
    }


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_simulated_chooser_is_learned(kind):
    assert fmean(replay(simulated(kind, people=20), together()).top_1) > 1.4 / 6


@pytest.mark.parametrize(
    ("name", "solo", "joint"),
    [("camera", 0.695, 0.72), ("icecream", 0.325, 0.355), ("cracker", 0.80, 0.82)],
)
def test_top_1_on_real_choices(name, solo, joint):
    choices = read_choices(read_table(shared(f"preferences/{name}.csv").read_bytes()))
    assert fmean(replay(choices, alone(Taste)).top_1) >= solo
    assert fmean(replay(choices, together()).top_1) >= joint
