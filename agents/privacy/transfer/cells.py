"""Addresses, targets and intervals as people write them in a cell."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any
from unicodedata import normalize

from yarl import URL

from agents.privacy.periods import read_end, read_period
from agents.privacy.transfer.entries import BadRow
from agents.privacy.wishes import read_money

ADDRESS = re.compile(
    r"(?:https?://|(?<![\w@./:-])(?:www\.|(?:[\w-]{1,63}\.){1,8}[a-z]{2,24}(?::\d+)?/))"
    r"(?:(?![,;|]https?://)[^\s<>\"])+",
    re.IGNORECASE,
)
_YES = ("yes", "y", "true", "1", "1.0", "x", "on", "ja", "oui", "si", "sí", "wahr", "vrai", "✓")
_NO = ("no", "n", "false", "0", "0.0", "off", "nein", "non", "falsch", "faux")
_STATES = {"paused": True, "inactive": True, "disabled": True, "active": False, "enabled": False}
# What a spreadsheet would take for a formula, a number, a date or a truth value.
_NOT_TEXT = re.compile(r"[-=+@＝＋－＠'\t\r]|[\W\deE]+$|(true|false)$|[a-z]{3,9}[-/ ]?\d+$", re.I)


def as_text(text: str) -> str:
    return f"'{text}" if _NOT_TEXT.match(text) else text


def from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _NOT_TEXT.match(cell[1:]) else cell


def address(text: str) -> str:
    text = text.rstrip(",;")
    if text.endswith(")") and "(" not in text:  # the end of a Markdown link
        text = text[:-1]
    scheme, _, rest = text.partition("://") if re.match(r"\w+://", text) else ("https", "", text)
    url = f"{scheme.lower()}://{rest}"
    with suppress(ValueError):
        if scheme.lower() in ("http", "https") and URL(url).host_port_subcomponent:
            return url
    raise BadRow("that is not a web address that Shopfolk can fetch")


def target(text: str, decimal_mark: str | None) -> dict[str, Any]:
    plain = re.sub(
        r"^(under|below|less than|max\.?|<=?|≤)|[\s'’]|[.,]-+$|or ?less$",
        "",
        normalize("NFKC", text).lower(),
    )
    if decimal_mark == "." and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", plain):
        raise BadRow(f"the target {text} may be a fraction or thousands; write it another way")
    if re.fullmatch(r"\d{1,12}[.,]\d{4,20}|(0|\d{4,12})[.,]\d{3}|\d[.,]\d+e[-+]0?\d", plain):
        return {"below": Decimal(str(round(float(plain.replace(",", ".")), 8)))}
    if (limit := read_money(plain)) is None:
        raise BadRow(f'the target "{text[:40]}" is not a price')
    return {"below": limit[0]} | ({"currency": limit[1]} if limit[1] else {})


def currency(text: str) -> str | None:
    if (limit := read_money(f"1 {text}")) is None:
        raise BadRow(f'"{text[:40]}" is not a currency')
    return limit[1]


def interval(text: str, unit: str = "") -> timedelta:
    """`unit` is the column's, for a bare number."""
    if re.fullmatch(r"[\d.,]+", text):
        if not unit:
            raise BadRow(f"the interval {text} has no unit; write it as in {text}h or {text} min")
        text = f"{text} {unit}"
    if (period := read_period(text)) is None:
        raise BadRow(f'the interval "{text[:40]}" is not a length of time, such as 2h or daily')
    return period


def end(text: str, now: datetime) -> datetime:
    if slashed := re.fullmatch(r"(\d\d?)/(\d\d?)/(\d{4})", text):
        month, day = sorted(map(int, slashed.groups()[:2]))
        if day > 12 or day == month:  # otherwise either could be the month
            text = f"{slashed[3]}-{month}-{day}"
    if (moment := read_end(text.removesuffix(" 00:00:00"), now)) is None or text.isdigit():
        raise BadRow(f'the end "{text[:40]}" is unclear; write it as in 2030-12-24')
    return moment


def percent(text: str) -> str:
    return text.strip("-% \xa0").replace(",", ".")


def paused(text: str, yes_means: bool) -> bool:
    if (word := text.lower()) in _STATES:
        return _STATES[word]
    if word not in _YES + _NO:
        raise BadRow(f'"{text[:40]}" is neither yes nor no')
    return (word in _YES) == yes_means
