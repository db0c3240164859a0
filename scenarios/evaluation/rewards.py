"""Figure 2 of the paper on navigation: how fast each rule of exploration earns reward."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import ceil
from random import Random
from statistics import fmean

from agents.navigation.qlearning import EpsilonGreedy, QLearning
from scenarios.evaluation.navigation import Row, turns
from scenarios.evaluation.plot import line_chart
from scenarios.tv.television import NAMES

_STEPS, _RUNS = 450, 10  # as in the paper
_ERRANDS = ("9TDQRB", "1NDDQ", "2TZRB", "9TDDDQ", "4IDQQBB")


def reward_curves(rows: Sequence[Row], keys: Sequence[str] = ()) -> dict[str, list[float]]:
    """Summed over the proposals that the user went on to press. `keys` are the device's."""
    keys = keys or sorted({row.action for row in rows})
    curves = {}
    for name, kind in (("paper's rule", QLearning), ("ε-greedy", EpsilonGreedy)):
        runs = [_rewards(kind(keys, seed), rows[:_STEPS]) for seed in range(_RUNS)]
        curves[name] = list(accumulate(map(fmean, zip(*runs, strict=True))))
    return curves


def reward_chart(curves: dict[str, list[float]]) -> str:
    step = ceil(max(1, *(curve[-1] for curve in curves.values())) / 5)
    ticks: dict[float, str] = {tick: str(tick) for tick in range(0, 6 * step, step)}
    return line_chart(curves, "Step", "Reward", ticks)


def _rewards(learner: QLearning, rows: Sequence[Row]) -> Iterator[float]:
    for _, action in turns(rows, lambda _: learner):
        key, reward = learner.proposal() or (None, 0)
        yield reward if key == action else 0
        learner.learn(action)


def viewer() -> list[Row]:
    """A made-up viewer of the simulated television, with five errands that are not equally dear."""
    errands = Random(0).choices(_ERRANDS, range(len(_ERRANDS), 0, -1), k=_STEPS)
    return [Row("1", str(at), key) for at, errand in enumerate(errands) for key in errand]


if __name__ == "__main__":
    print(reward_chart(reward_curves(viewer(), list(NAMES))), end="")
