import csv
from itertools import islice

import pytest
from lxml import etree
from typer.testing import CliRunner

from agents.runtime.tables import read_table
from scenarios.evaluation.commands import commands
from scenarios.evaluation.habits import long_history
from scenarios.evaluation.navigation import Row, newcomers, read_presses, replay
from tests.shared import shared


def evaluate(tmp_path, text, *options):
    (tmp_path / "in.csv").write_text(text)
    arguments = ["navigation", tmp_path / "in.csv", "--predictions", tmp_path / "out.csv", *options]
    return CliRunner().invoke(commands, list(map(str, arguments)))


def test_each_row_gets_what_was_predicted_before_it(tmp_path):
    text = 'user,session,action\n1,1,"a,b"\n2,1,NA\n1,1,"a,b"\n2,1,01\n'
    result = evaluate(tmp_path, text, "--plot", tmp_path / "figure.svg")
    assert list(csv.reader((tmp_path / "out.csv").read_text().splitlines())) == [
        ["first", "second", "third", "acted"],
        ["", "", "", "0"],
        ["", "", "", "0"],
        ["a,b", "", "", "0"],
        ["NA", "", "", "0"],
    ]
    assert "Top-1 0.2500" in " ".join(result.output.split())
    assert len(etree.parse(tmp_path / "figure.svg").findall("{*}polyline")) == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("user,session,key\n1,1,a\n", "there is no column action"),
        ("user,session,action\n1,1,a\n1,1,\n", "line 3 has no action"),
        ("user,session,action\n", "no rows"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, cause):
    result = evaluate(tmp_path, text)
    assert result.exit_code == 1
    assert cause in result.output


@pytest.mark.parametrize(("learner", "pooled"), [("mixer", 0), ("mixer", 1), ("q-learning", 0)])
def test_nothing_comes_from_this_row_or_later_ones(learner, pooled):
    presses = enumerate(islice(long_history(1, keys=12), 900))
    rows = [Row(str(at // 20 % 9), str(at // 50), press.key) for at, press in presses]
    whole = replay(rows, newcomers(learner, pooled))
    cut = replay([*rows[:700], rows[700]._replace(action="other")], newcomers(learner, pooled))
    assert (cut.guesses, cut.acted) == (whole.guesses[:701], whole.acted[:701])


def test_alone_nothing_passes_from_one_user_to_the_next():
    rows = [Row(user, "1", key) for user in "12" for key in "abacabbcab"]
    guesses = replay(rows, newcomers("mixer")).guesses
    assert guesses[:10] == guesses[10:]


@pytest.mark.parametrize(("pooled", "top_1", "saved"), [(False, 0.405, 0.07), (True, 0.46, 0.11)])
def test_real_visitors_are_predicted(pooled, top_1, saved):
    rows = read_presses(read_table(shared("navigation/msnbc.csv").read_bytes()))
    result = replay(rows, newcomers("mixer", pooled))
    assert result.top_1 / len(rows) >= top_1
    assert result.saved >= saved
    assert result.budget.wrong <= 0.03 * len(rows)
