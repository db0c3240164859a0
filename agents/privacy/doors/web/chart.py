"""Lays out a price history as steps, in percent of the chart's width and height."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal

from ontology.watching import PricePoint

MAX_STEPS = 400
MARGIN = 12


@dataclass(frozen=True)
class Step:
    left: float
    right: float
    y: float
    point: PricePoint


@dataclass(frozen=True)
class Chart:
    start: datetime
    steps: Sequence[Step]
    # The lowest and the highest price, with their heights.
    levels: dict[Decimal, float]
    target: float | None

    @property
    def line(self) -> str:
        """An SVG path that breaks wherever the offer was not to be had."""
        parts, end = [], None
        for step in self.steps:
            if step.point.in_stock:
                parts.append(f"{'L' if step.left == end else 'M'}{step.left},{step.y}H{step.right}")
                end = step.right
        return "".join(parts)

    @property
    def area(self) -> str:
        return "".join(
            f"M{s.left},100V{s.y}H{s.right}V100z" for s in self.steps if s.point.in_stock
        )


def lay_out(points: Sequence[PricePoint], now: datetime, target: Decimal | None) -> Chart | None:
    """Only prices in the latest currency share an axis. None if no price was ever seen."""
    points = points[-MAX_STEPS:]
    currency = next((p.currency for p in reversed(points) if p.price is not None), None)
    spells = [
        (point, point.price, until)
        for point, until in zip(points, [*(p.at for p in points[1:]), now], strict=False)
        if point.price is not None and point.currency in (currency, None)
    ]
    if not spells:
        return None
    prices, start = [price for _, price, _ in spells], spells[0][0].at
    extent = [*prices, *([] if target is None else [target])]
    low, high = min(extent), max(extent)

    def x(at: datetime) -> float:
        return round(100 * ((at - start) / (now - start)), 2) if now - start > timedelta(0) else 0

    def y(price: Decimal) -> float:
        share = float((high - price) / (high - low)) if high > low else 0.5
        return round(MARGIN + share * (100 - 2 * MARGIN), 2)

    return Chart(
        start,
        [Step(x(p.at), 100 if end is now else x(end), y(price), p) for p, price, end in spells],
        {price: y(price) for price in (min(prices), max(prices))},
        None if target is None else y(target),
    )
