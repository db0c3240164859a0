"""A line chart as SVG."""

from collections.abc import Mapping, Sequence
from html import escape
from math import floor

_COLOURS = ("#0072b2", "#d55e00")
_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 620, 40, 350


def rho_chart(curves: Mapping[str, Sequence[float]]) -> str:
    """Spearman's rho against the shopping session, with a line for each learner."""
    lowest = min(0, floor(5 * min(map(min, curves.values()))))  # in fifths
    ticks = {fifth / 5: f"{fifth / 5:.1f}" for fifth in range(lowest, 6)}
    return line_chart(curves, "Shopping session", "Spearman's rho", ticks)


def line_chart(
    curves: Mapping[str, Sequence[float]], across: str, up: str, ticks: Mapping[float, str]
) -> str:
    """Points are counted from 1. The ticks, with their labels, span the upright axis."""
    length, low, high = max(map(len, curves.values())), min(ticks), max(ticks)

    def x(at: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * at / max(length - 1, 1), 1)

    def y(value: float) -> float:
        return round(_TOP + (_BOTTOM - _TOP) * (high - value) / (high - low), 1)

    parts = [_text(340, 390, across), _text(60, 22, up)]
    for tick, label in ticks.items():
        parts.append(f'<path d="M{_LEFT} {y(tick)}H{_RIGHT}" stroke="#ddd"/>')
        parts.append(_text(_LEFT - 22, y(tick) + 4, label))
    parts += (_text(x(at), 370, str(at + 1)) for at in range(0, length, length // 16 + 1))
    for place, (name, curve) in enumerate(curves.items()):
        colour = _COLOURS[place % len(_COLOURS)]
        points = " ".join(f"{x(at)},{y(value)}" for at, value in enumerate(curve))
        parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}"/>')
        parts.append(_text(440 + 120 * place, 22, name, colour))
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 400" font-family="sans-serif" '
        'font-size="13" text-anchor="middle" stroke-width="2">\n'
        '<rect width="640" height="400" fill="white"/>\n' + "\n".join(parts) + "\n</svg>\n"
    )


def _text(x: float, y: float, words: str, colour: str = "black") -> str:
    return f'<text x="{x}" y="{y}" fill="{colour}">{escape(words)}</text>'
