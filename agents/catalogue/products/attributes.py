"""A column that a shopper can be asked about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from agents.runtime.tables import is_blank
from ontology.content import one_line

Rows = NDArray[np.intp]
Weights = NDArray[np.float64]

NOT_GIVEN = "not given"
_MISSING = {"?", "unknown", NOT_GIVEN, "--", "—"}
_SPELLED_OUT = {
    "num": "number",
    "qty": "quantity",
    "cyl": "cylinders",
    "displ": "displacement",
    "trans": "transmission",
    "hwy": "highway",
    "cty": "city",
}


@dataclass(frozen=True, eq=False)
class Attribute:
    """`codes` gives each product's place among the sorted values. One past the last is missing."""

    column: str
    codes: Rows
    texts: Sequence[str] = ()
    numbers: Sequence[float] = ()
    unit: str = ""

    @cached_property
    def missing(self) -> int:
        return len(self.texts) or len(self.numbers)

    @cached_property
    def name(self) -> str:
        name = re.sub(r"\([^()]*\)$", "", self.column) if self.unit else self.column
        words = re.split(r"[\s_-]+", one_line(name))
        return " ".join(_SPELLED_OUT.get(word, word) for word in words).strip()

    @cached_property
    def is_price(self) -> bool:
        return bool(self.numbers and re.search(r"\b(price|cost|preis|prix|precio)\b", self.name))

    @cached_property
    def is_whole(self) -> bool:
        return all(number.is_integer() for number in self.numbers)

    def value(self, code: int) -> str:
        if code == self.missing:
            return NOT_GIVEN
        return self.texts[code] if self.texts else self.with_unit(self.figure(self.numbers[code]))

    def phrase(self, code: int) -> str:
        """The value, with the attribute's name where it would mean nothing alone."""
        if (phrase := self._phrases.get(code)) is None:
            value = self.value(code)
            clear = self.texts and code != self.missing and not _is_cryptic(value)
            phrase = self._phrases[code] = value if clear else f"{self.name} {value}"
        return phrase

    def figure(self, number: float) -> str:
        if self.is_price and not number.is_integer() and round(number, 2) == number:
            return f"{number:,.2f}"
        is_year = self.is_whole and self.numbers[0] > 1800 and self.numbers[-1] < 2100
        return f"{number:.15g}" if is_year else f"{number:,.15g}"

    def with_unit(self, figures: str) -> str:
        return f"{figures} {self.unit}".rstrip()

    @cached_property
    def _phrases(self) -> dict[int, str]:
        return {}


def is_missing(cell: str) -> bool:
    return is_blank(cell) or cell.casefold() in _MISSING


def of_texts(column: str, cells: Sequence[str]) -> Attribute:
    """Spellings that differ in case, spacing or a full stop are one value, spelled as at first."""
    clean = {cell: one_line(normalize("NFKC", cell)) for cell in dict.fromkeys(cells)}
    folded = {cell: text.casefold().rstrip(".") for cell, text in clean.items()}
    spellings = {
        folded[cell]: clean[cell] for cell in reversed(clean) if not is_missing(folded[cell])
    }
    places = {key: code for code, key in enumerate(sorted(spellings))}
    code_of = {cell: places.get(key, len(places)) for cell, key in folded.items()}
    codes = np.array([code_of[cell] for cell in cells], np.intp)
    return Attribute(column, codes, texts=[spellings[key] for key in places])


def of_numbers(column: str, cells: Sequence[float | None], unit: str = "") -> Attribute:
    values, codes = np.unique(np.array(cells, float), return_inverse=True)  # NaN sorts last
    return Attribute(column, codes, numbers=values[~np.isnan(values)].tolist(), unit=unit)


def refined(groups: Rows, codes: Rows) -> Rows:
    """Numbers the groups that result from splitting each group by `codes`."""
    return np.unique(groups * (codes.max(initial=0) + 1) + codes, return_inverse=True)[1]


def _is_cryptic(value: str) -> bool:
    words = ("yes", "true", "false", "none", "other", "two", "three", "four", "five", "six")
    return len(value) < 3 or value.casefold() in words or (len(value) < 5 and value.isupper())
