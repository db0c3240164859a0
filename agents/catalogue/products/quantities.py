"""Reads a column whose numbers carry their units: 8GB, 1 TB, $1,299, 15.6"."""

import re
from collections import Counter
from statistics import median
from unicodedata import normalize

from agents.catalogue.products.attributes import Attribute, is_missing, of_numbers
from agents.runtime.tables import Table

# A few cells such as "on request" do not make a column of numbers into one of words.
LEAST_NUMERIC = 0.9
_QUANTITY = re.compile(
    r"(?P<before>[$€£¥₹]|(?:USD|EUR|GBP|CHF|CAD|AUD|JPY)(?=[\s\d]))?\s*"
    r"(?P<number>[-+−]?[.,]?\d(?:[\d.,'’]|\s(?=\d{3}))*(?:[eE][-+]?\d+)?)[\s-]*"
    r"(?P<after>[^\W\d_]{1,10}(?:/[^\W\d_]{1,3})?|[$€£¥₹%\"]|′′|°[CF]?)?\.?"
)
_FAMILIES: tuple[dict[str, float], ...] = (
    {"kb": 2**-10, "mb": 1, "gb": 2**10, "tb": 2**20},
    {"mg": 0.001, "g": 1, "kg": 1000, "oz": 28.349523125, "lb": 453.59237},
    {"mm": 1, "cm": 10, "m": 1000, "km": 10**6, "inches": 25.4, "ft": 304.8},
    {"ml": 1, "cl": 10, "l": 1000},
    {"hz": 1, "khz": 1000, "mhz": 10**6, "ghz": 10**9},
    {"w": 1, "kw": 1000},
    {"min": 1, "h": 60},
)
_SPELLINGS = {'"': "inches", "′′": "inches", "in": "inches", "inch": "inches", "lbs": "lb"}


def quantities(table: Table, column: str) -> Attribute | None:
    """None unless the column holds amounts of one kind, which are then given in one unit."""
    cells = table.texts(column)
    counts = {cell: count for cell, count in Counter(cells).items() if not is_missing(cell)}
    found = {
        cell: match for cell in counts if (match := _QUANTITY.fullmatch(normalize("NFKC", cell)))
    }
    if not found or sum(counts[cell] for cell in found) < LEAST_NUMERIC * sum(counts.values()):
        return None
    written = {cell: match["after"] or match["before"] or "" for cell, match in found.items()}
    units = {cell: _SPELLINGS.get(unit.lower(), unit.lower()) for cell, unit in written.items()}
    scales = _scales(set(units.values()))
    lines = dict(zip(cells, table.lines, strict=True))
    figures = [[match["number"]] for match in found.values()]
    bare = Table([column], figures, [lines[cell] for cell in found], table.decimal_mark)
    if scales is None or (numbers := bare.numbers(column)) is None:
        return None
    usual = max(sorted(scales), key=lambda unit: sum(counts[c] for c in found if units[c] == unit))
    if len(set(scales.values())) > 1:  # in the middle unit, no amount is a tiny fraction
        middle = median(scales[unit] for unit in units.values())
        usual = max((u for u in sorted(scales) if scales[u] <= middle), key=scales.__getitem__)
    amounts = {
        cell: _converted(number, scales[units[cell]] / scales[usual])
        for cell, number in zip(found, numbers, strict=True)
        if number is not None
    }
    spelled = next(written[cell] for cell in found if units[cell] == usual)
    if not spelled and (in_header := re.search(r"\(([^()]{1,10})\)$", column)):
        spelled = in_header[1]
    return of_numbers(column, [amounts.get(c) for c in cells], _SPELLINGS.get(spelled, spelled))


def _scales(units: set[str]) -> dict[str, float] | None:
    if len(units - {""}) <= 1:
        return dict.fromkeys(units, 1)
    family = next((family for family in _FAMILIES if units <= family.keys()), None)
    return family and {unit: family[unit] for unit in units}


def _converted(number: float, factor: float) -> float:
    return number if factor == 1 else float(f"{number * factor:.6g}")
