"""Reads a title into words and quantities, so that spelling, order and units no longer matter."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from agents.learning.comparing.words import COLOURS, FILLER, WORN

PIECES = "piece"
# Each base unit, with the spellings of its multiples.
_MULTIPLES: dict[str, dict[str, float]] = {
    "g": {
        "mg": 0.001,
        "g gr gram grams gramm": 1,
        "kg kilo": 1000,
        "oz": 28.3495,
        "lb lbs": 453.592,
    },
    "ml": {"ml": 1, "cl": 10, "l ltr litre litres liter liters": 1000, "floz": 29.5735},
    "mm": {"mm": 1, "cm": 10, "m metre metres meter meters": 1000, "ft feet": 304.8},
    "inch": {'" inch inches zoll pouces': 1},
    "gb": {"mb mo": 0.001, "gb go": 1, "tb": 1000},
    "mhz": {"mhz": 1, "ghz": 1000},
    "v": {"v volt volts": 1},
    "w": {"w watt watts": 1, "kw": 1000},
    "mah": {"mah": 1, "ah": 1000},
    "pair": {"pair pairs paar paires": 1},
    PIECES: {"pack pk pcs pc piece pieces count ct stuck stk erpack capsules pods rolls": 1},
}
_UNITS = {
    spelling: (base, factor)
    for base, multiples in _MULTIPLES.items()
    for spellings, factor in multiples.items()
    for spelling in spellings.split()
}
_TOKEN = re.compile(r'\d{1,15}(?:[.,]\d{1,6})?|[^\W\d_]+|(?<=\d)"|(?<=\w)\+')
# Spellings that would otherwise be cut apart in the wrong place.
_RESPELLED = re.compile(
    r"['’](?=s\b)|(?:pack|box|case|lot) (?:of|de) (\d+)\b(?! ?x)|fl\.? ?oz|er[ -]pack"
    r"|(?<=\d) ?to\b(?! ?\w)|free (?:shipping|delivery)|\bcas(?= ?\d)"
)
_RESPELLINGS = {"fl": "floz", "er": "erpack", "to": "tb", "ca": "cl"}
_COUNT_LAST = re.compile(r"\b(\d[\d.,]{0,9} ?(?:k?g|[mc]?l|oz|[gt]b|go)) ?x ?(\d{1,3})\b(?![.,]\d)")
_PART = re.compile(r"\(([a-z]{1,6}-?[a-z]?\d[a-z\d/-]{4,30})\)")
_ACCENTS = re.compile("[\u0300-\u036f]")
_CODE = re.compile(r"\b[a-z]+-?\d[a-z\d]*(?:-[a-z]*\d[a-z\d]*)*")
# Standards look like model numbers, but many products share them.
_STANDARD = re.compile(
    r"(?:[gl]p?)?ddr|usb|cl\d|c\d\d$|pc|ip[x\d]|wi|hdmi|cat|gen|sata|lga|i\d-|[rg]tx"
)


class Quantity(NamedTuple):
    amount: float
    unit: str


class Title(NamedTuple):
    words: frozenset[str]
    # Those with no unit, sorted. "RTX5070Ti" and "RTX 5070 Ti" both give 5070.
    numbers: tuple[str, ...]
    # Of one item, with the number of items as a quantity of pieces.
    quantities: frozenset[Quantity]
    # Written as "3 x 250 g", which leaves no doubt that each of the three has 250 g.
    multiplied: bool
    model: str
    # A part number in brackets, which most shops leave out.
    part: str | None
    worn: bool


@lru_cache(maxsize=4096)
def read_title(title: str) -> Title:
    text = _plain(title)
    if part := _PART.search(text):
        text = text.replace(part[0], " ")
    if "x" in text:
        text = _COUNT_LAST.sub(r"\2 x \1", text)
    tokens = _TOKEN.findall(text)
    words: set[str] = set()
    numbers: list[str] = []
    quantities: set[Quantity] = set()
    totals: set[Quantity] = set()
    while tokens:  # from the end, so that a unit is met before its number
        token = tokens.pop()
        if token[0].isdecimal():
            numbers.append(token.replace(",", "."))
        elif token in _UNITS and tokens and tokens[-1][0].isdecimal():
            each = _quantity(tokens.pop(), token)
            quantities.add(each)
            if (count := _take_count(tokens)) > 1:
                quantities.add(Quantity(count, PIECES))
                totals.add(Quantity(round(each.amount * count, 3), each.unit))
        elif tokens and tokens[-1] == "to":  # an adapter has a direction
            words.add(f"to {token}")
        elif token not in FILLER:
            words.add("plus" if token == "+" else COLOURS.get(token, token))
    stated = frozenset(quantities - totals - {(1, PIECES)})
    return Title(
        words=frozenset(words - WORN),
        numbers=tuple(sorted(numbers)),
        quantities=stated,
        multiplied=bool(totals),
        model=_model(text),
        part=part[1] if part else None,
        worn=not WORN.isdisjoint(words),
    )


def _plain(title: str) -> str:
    text = title.casefold()
    if not text.isascii():
        text = re.sub("[™®]", "", text).replace("×", "x").replace("”", '"')
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return _RESPELLED.sub(_respelled, text)


def _respelled(match: re.Match[str]) -> str:
    return f"{match[1]} pack" if match[1] else _RESPELLINGS.get(match[0].strip()[:2], "")


def _quantity(number: str, unit: str) -> Quantity:
    base, factor = _UNITS[unit]
    whole, _, fraction = number.replace(",", ".").partition(".")
    # "1.000 g" is a thousand grams, and "1.000 kg" is one kilogram.
    thousands = len(fraction) == 3 and factor == 1 and whole != "0"
    amount = float(whole + fraction if thousands else f"{whole}.{fraction}")
    return Quantity(round(amount * factor, 3), base)


def _take_count(tokens: list[str]) -> int:
    if len(tokens) < 2 or tokens[-1] != "x" or not tokens[-2].isdecimal():
        return 1
    tokens.pop()
    return int(tokens.pop())


def _model(text: str) -> str:
    codes = [code.replace("-", "") for code in _CODE.findall(text) if not _STANDARD.match(code)]
    return max(codes, key=len, default="")
