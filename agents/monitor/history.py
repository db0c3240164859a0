"""What an offer's past prices say about its present one."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import accumulate
from typing import Any

from ontology.watching import Appraisal, PricePoint

RECENT = timedelta(days=90)
ENOUGH = timedelta(days=3)
NOTABLE = Decimal("0.03")
Spell = tuple[Decimal, datetime, datetime]


def changes_only(points: Sequence[PricePoint]) -> list[PricePoint]:
    kept: list[PricePoint] = []
    for point in sorted(points, key=lambda point: point.at):
        if not kept or (kept[-1].price, kept[-1].in_stock) != (point.price, point.in_stock):
            kept.append(point)
    return kept


def days_lowest(points: Sequence[PricePoint], price: Decimal, now: datetime) -> int:
    """Whole days since it was last to be had at this price, or since the history began."""
    ends = [end for earlier, _, end in _spells(points, now) if earlier <= price]
    return (now - max(ends, default=points[0].at if points else now)).days


def appraise(points: Sequence[PricePoint], now: datetime) -> Appraisal:
    """The usual price is the median over time, so a flash sale does not move it."""
    start = now - RECENT
    spells = sorted(
        (price, end - max(began, start))
        for price, began, end in _spells(points, now)
        if end > start
    )
    if not spells:
        return Appraisal(verdict="sold-out" if points else "too-early", days=0)
    elapsed = list(accumulate(length for _, length in spells))
    usual = next(s[0] for s, upto in zip(spells, elapsed, strict=True) if upto >= elapsed[-1] / 2)
    lowest, latest = spells[0][0], points[-1]
    verdict: Any
    if not latest.in_stock or latest.price is None:
        verdict = "sold-out"
    elif elapsed[-1] < ENOUGH:
        verdict = "too-early"
    elif latest.price <= usual * (1 - NOTABLE):
        verdict = "lowest" if latest.price == lowest else "good"
    else:
        verdict = "high" if latest.price >= usual * (1 + NOTABLE) else "usual"
    days = (now - max(points[0].at, start)).days
    return Appraisal(verdict=verdict, days=days, lowest=lowest, usual=usual, highest=spells[-1][0])


def _spells(points: Sequence[PricePoint], now: datetime) -> list[Spell]:
    ends = [*(point.at for point in points[1:]), now]
    return [
        (point.price, point.at, end)
        for point, end in zip(points, ends, strict=False)
        if point.in_stock and point.price is not None
    ]
