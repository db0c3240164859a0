"""Reads a table of exchange rates: the ECB's XML or CSV, or one that a person typed or saved."""

import csv
import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal

from babel.numbers import list_currencies
from lxml import etree

from behaviours.errors import Refused
from ontology.comparing import MAX_TABLE_LENGTH, RateTable

_CURRENCIES = list_currencies()
_DATE = re.compile(
    r"\b(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d{4}|\d\d)"
    r"|\d\d?[ -][a-z]{3,9}[ -](?:\d{4}|\d\d)|[a-z]{3,9} \d\d?, \d{4})"
    r"(?:[T ]\d\d:\d\d[:\d]*Z?)?(?!\d)",
    re.IGNORECASE,
)
_DATE_FORMS = (
    "%Y %m %d",
    "%d %m %Y",
    "%d %m %y",
    "%d %B %Y",
    "%d %b %Y",
    "%d %b %y",
    "%B %d %Y",
    "%b %d %Y",
)
_NUMBER = r"\d[\d.,]{0,24}"
_EQUATION = re.compile(rf"({_NUMBER})? ?([A-Z]{{3}}) ?= ?({_NUMBER}) ?([A-Z]{{3}})")
_BASE = re.compile(r"\b(?:BASE(?: CURRENCY)?|PER)[\W_]+(?:1 )?([A-Z]{3})\b")
_INVERSE = re.compile(r"\b[A-Z]{3} PER UNIT\b|\b(?:VALUE|PRICE|RATE|WORTH)S? IN [A-Z]{3}\b")
_ROW = re.compile(r"([A-Z]{3})(?:/([A-Z]{3}))?(?:[ :=]+(\S*\d.*))?")
_EXAMPLE = "as in: 1 EUR = 1.08 USD"
# One of the first currency buys so much of the second. None stands for the table's base.
_Quote = tuple[str | None, Decimal, str]


def read_rates(text: str, source: str) -> RateTable:
    if len(text) > MAX_TABLE_LENGTH:
        raise _bad(f"it has more than {MAX_TABLE_LENGTH:,} characters; give one day's rates")
    text = unicodedata.normalize("NFKC", text).strip("\ufeff \r\n")
    day, quotes, base = _from_xml(text) if text.startswith("<") else _from_text(text.upper())
    if not quotes:
        raise _bad(f"it has no rates; write one on each line, {_EXAMPLE}")
    base = base or quotes[0][0] or next((code for _, rate, code in quotes if rate == 1), None)
    if base is None:
        raise _bad("it does not say what the rates are per; add a line such as: base EUR")
    if day is None:
        raise _bad("it has no date; add a line such as: 2027-03-01")
    return RateTable(day=day, source=source, base=base, rates=_per(base, quotes))


def _per(base: str, quotes: list[_Quote]) -> dict[str, Decimal]:
    rates = {base: Decimal(1)}
    for one, rate, other in quotes:
        known = one or base
        if known not in rates:
            known, rate, other = other, 1 / rate, known
        if known not in rates:
            raise _bad(f"nothing links {known} and {other} to {base}")
        rate *= rates[known]
        if abs(rates.setdefault(other, rate) / rate - 1) > Decimal("0.005"):
            raise _bad(f"it gives two different rates for {other}")
    return rates


def _from_xml(text: str) -> tuple[date | None, list[_Quote], str | None]:
    try:
        root = etree.fromstring(text.encode(), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise _bad(f"its XML is broken at line {error.lineno}") from None
    days = {_day(cube.get("time", "")): cube for cube in root.iterfind(".//{*}Cube[@time]")}
    if not days:
        raise _bad("it is XML, but not the ECB's eurofxref-daily.xml")
    quotes: list[_Quote] = [
        (None, _rate(cube.get("rate", ""), "."), cube.get("currency", ""))
        for cube in days[max(days)]
        if cube.get("currency") in _CURRENCIES
    ]
    return max(days), quotes, "EUR"


def _from_text(text: str) -> tuple[date | None, list[_Quote], str | None]:
    if "=" not in text and (heading := _INVERSE.search(text)):
        raise _bad(f'"{heading[0]}" turns the rates round; write each {_EXAMPLE}')
    lines = [line for line in text.splitlines() if not line.startswith("SEP=")]
    separator = next((mark for mark in "\t;|" if any(mark in line for line in lines)), ",")
    rows = [_cells(line, separator) for line in lines]
    mark = "," if re.search(r"\d,(\d\d?|\d{4,})\b|\b0,\d", " ".join(map(" ".join, rows))) else "."
    base = next((code for code in _BASE.findall(text) if code in _CURRENCIES), None)
    for number, row in enumerate(rows):
        if "DATE" in row and _CURRENCIES.intersection(row) and not _DATE.search(lines[number]):
            day, quotes = _from_columns(row, rows[number + 1 :], mark)
            as_ecb = "EUR" not in row and all(rate != 1 for _, rate, _ in quotes)
            return day, quotes, base or ("EUR" if as_ecb else None)
    quoted = {line: _quotes(_DATE.sub("", line), separator, mark) for line in lines}
    # A date beside the rates counts before one in a heading, such as the day of an export.
    dated = [line for line in lines if quoted[line] and _DATE.search(line)] or lines
    days = {_day(match[0]) for line in dated for match in _DATE.finditer(line)}
    if len(days) > 1:
        raise _bad(f"it has several dates, from {min(days)} to {max(days)}; give one day's rates")
    return max(days, default=None), [quote for line in quoted.values() for quote in line], base


def _cells(line: str, separator: str) -> list[str]:
    # Only in "USD 1,08" and "1 EUR = 1,08 USD" is a bare comma no separator.
    if separator == "," and re.search(r"[A-Z]{3}[ :=]+\d+,\d", line):
        return [line.strip()]
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _from_columns(
    heads: list[str], rows: list[list[str]], mark: str
) -> tuple[date | None, list[_Quote]]:
    """The ECB's layout: a column for each currency, and a row for each day."""
    at = heads.index("DATE")
    days = {_day(row[at]): row for row in rows if len(row) > at and _DATE.fullmatch(row[at])}
    if not days:
        raise _bad("no row has a date such as 2027-03-01 under Date")
    row = days[max(days)]
    if any(cell for head, cell in zip([*heads, *[""] * len(row)], row, strict=False) if not head):
        raise _bad("a row has more cells than the header; write decimals with a point")
    return max(days), [
        (None, _rate(cell, mark), head)
        for head, cell in zip(heads, row, strict=False)
        if head in _CURRENCIES and cell not in ("", "N/A")
    ]


def _quotes(line: str, separator: str, mark: str) -> list[_Quote]:
    if equations := _EQUATION.findall(line):
        return [
            (_currency(one), _rate(rate, mark) / _rate(units or "1", mark), _currency(other))
            for units, one, rate, other in equations
        ]
    cells = [cell for cell in _cells(line, separator) if cell]
    codes = [cell for cell in cells if cell in _CURRENCIES]
    figures = [cell for cell in cells if re.match(r"\W?\d", cell)]
    if not codes and cells and (row := _ROW.fullmatch(cells[0])) and (row[3] or figures):
        codes, figures = [code for code in row.group(1, 2) if code], [row[3]] if row[3] else figures
    if not codes or not figures:
        return []  # a title, a header or a note
    if len(codes) > 2 or len(figures) > 1:
        raise _bad(f'"{line.strip()[:60]}" is not one rate; write it {_EXAMPLE}')
    one = _currency(codes[0]) if len(codes) == 2 else None
    return [(one, _rate(figures[0], mark), _currency(codes[-1]))]


def _currency(code: str) -> str:
    if code not in _CURRENCIES:
        raise _bad(f"{code} is not a currency")
    return code


def _rate(text: str, mark: str) -> Decimal:
    """`mark` is the decimal mark that the table uses elsewhere."""
    grouping = "," if mark == "." else "."
    if re.fullmatch(rf"[1-9]\d{{0,2}}[{grouping}]\d{{3}}", text):
        raise _bad(f'"{text}" can be read in two ways; write it without a thousands mark')
    plain = re.sub(r"[.,](?=\d{3}[.,])|(?<=\d)[\s'](?=\d{3})", "", text).replace(",", ".")
    if (
        not re.fullmatch(r"[0-9]+(\.[0-9]+)?(E[-+]?0?[0-9])?", plain)
        or not 1e-9 < float(plain) < 1e9
    ):
        raise _bad(f'"{text[:30]}" is not a rate above zero')
    return Decimal(plain)


def _day(text: str) -> date:
    parts = re.split(r"[-/., ]+", re.sub(r"[T ]\d\d:.*", "", text))
    if len(parts) == 3 and "." not in text and len(parts[0]) < 3 and "".join(parts).isdecimal():
        first, second = int(parts[0]), int(parts[1])
        if first != second and max(first, second) <= 12:
            raise _bad(f'"{text}" can be read in two ways; write the date as in 2027-03-01')
        parts[:2] = str(max(first, second)), str(min(first, second))
    for form in _DATE_FORMS:
        with suppress(ValueError):
            return datetime.strptime(" ".join(parts), form).date()  # noqa: DTZ007 - only a day
    raise _bad(f'"{text[:30]}" is not a date; write it as in 2027-03-01')


def _bad(why: str) -> Refused:
    return Refused("invalid", f"the rate table cannot be used: {why}")
