"""Figure 2 of the paper on navigation: how fast each rule of exploration earns reward."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import ceil
from statistics import fmean

from agents.navigation.qlearning import EpsilonGreedy, QLearning
from scenarios.evaluation.navigation import Row, turns
from scenarios.evaluation.plot import _BOTTOM, _COLOURS, _LEFT, _RIGHT, _TOP, _text

_STEPS, _RUNS = 450, 10  # as in the paper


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
    length = max(map(len, curves.values()))
    across, up = (_RIGHT - _LEFT) / length, (_BOTTOM - _TOP) / (5 * step)
    parts = [_text(340, 390, "Step"), _text(_LEFT, 22, "Reward")]
    parts += (_text(_LEFT + at * across, 370, str(at)) for at in range(0, length + 1, 50))
    for tick in range(0, 6 * step, step):
        parts.append(f'<path d="M{_LEFT} {_BOTTOM - tick * up}H{_RIGHT}" stroke="#ddd"/>')
        parts.append(_text(_LEFT - 22, _BOTTOM - tick * up + 4, str(tick)))
    for place, (name, curve) in enumerate(curves.items()):
        line = (f"{_LEFT + at * across:.1f},{_BOTTOM - y * up:.1f}" for at, y in enumerate(curve))
        parts.append(
            f'<polyline points="{" ".join(line)}" fill="none" stroke="{_COLOURS[place]}"/>'
        )
        parts.append(_text(440 + 120 * place, 22, name, _COLOURS[place]))
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 400" font-family="sans-serif" '
        'text-anchor="middle"><rect width="640" height="400" fill="white"/>'
        + "".join(parts)
        + "</svg>\n"
    )


def _rewards(learner: QLearning, rows: Sequence[Row]) -> Iterator[float]:
    for _, action in turns(rows, lambda _: learner):
        key, reward = learner.proposal() or (None, 0)
        yield reward if key == action else 0
        learner.learn(action)
