"""Reads a search as people type it: `coffee grinder under 80 -manual in auctions`."""

import re
from decimal import Decimal
from typing import Any

from babel.core import get_global

from behaviours.errors import Refused

_SIGNS = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR"}
_NAMES = {"dollar": "USD", "euro": "EUR", "pound": "GBP", "yen": "JPY"}
_AMOUNT = re.compile(r"([$€£¥₹]|[a-z]{3})? ?(\d[\d.,]{0,17}k?) ?([$€£¥₹]|[a-z]{3,7})?", re.I)
_TOKEN = re.compile(r'-?["“][^"“”]*["”]|<=?|[^\s<]+')
_LIMITS = ("under", "below", "max", "<", "<=")
_KINDS = {"auctions": "auction", "stores": "store"}


def read_wish(line: str) -> dict[str, Any]:
    """The fields of a `Wish`. Text in quotes is always searched for as it is."""
    fields: dict[str, Any] = {}
    without: list[str] = []
    words: list[str] = []
    tokens = _TOKEN.findall(line)
    # From the end, since filters follow the words: in "under 5 years bike", 5 is no price.
    while tokens:
        token = tokens.pop()
        before = tokens[-1].lower() if len(tokens) > 1 else ""
        if re.match(r'-([^\W\d]|["“])', token):
            without.append(_unquoted(token[1:]))
        elif token.lower().startswith("market:") and len(token) > len("market:"):
            fields["market"] = token.partition(":")[2]
        elif not words and before == "without":
            without.append(_unquoted(token))
            tokens.pop()
        elif words or not (_take_kind(token, tokens, fields) or _take_limit(token, tokens, fields)):
            words.append(_unquoted(token))
    if not "".join(words).strip():
        raise Refused("invalid", "say what to search for, as in: search coffee under 20")
    return fields | {"words": " ".join(reversed(words)), "without": tuple(reversed(without))}


def read_money(text: str) -> tuple[Decimal, str | None] | None:
    """An amount with an optional currency, such as `20`, `$1,299.50`, `19,99 eur` or `2k`."""
    match = _AMOUNT.fullmatch(text.strip().rstrip(",."))
    if match is None or (amount := _number(match[2].lower())) is None:
        return None
    if not (unit := (match[3] or match[1] or "").lower()):
        return amount, None
    code = _SIGNS.get(unit) or _NAMES.get(unit.removesuffix("s")) or unit.upper()
    return (amount, code) if code in get_global("all_currencies") else None


def _number(text: str) -> Decimal | None:
    if text.endswith("k"):
        thousands = _number(text[:-1])
        return thousands and Decimal(int(thousands * 1000))
    if match := re.fullmatch(r"(\d+)(?:[.,](\d\d?))?", text) or re.fullmatch(
        r"([1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{0,2}(?:\.\d{3})+)(?:[.,](\d\d?))?", text
    ):
        return Decimal(re.sub(r"\D", "", match[1]) + (f".{match[2]}" if match[2] else ""))
    return None


def _take_kind(token: str, earlier: list[str], fields: dict[str, Any]) -> bool:
    if token.lower() == "only" and len(earlier) > 1 and earlier[-1].lower() in _KINDS:
        token = earlier.pop()
    if token.lower() not in _KINDS or not earlier:
        return False
    if len(earlier) > 1 and earlier[-1].lower() in ("in", "at", "only", "and", "or"):
        earlier.pop()
    kind = _KINDS[token.lower()]
    fields["kind"] = kind if fields.get("kind", kind) == kind else None
    return True


def _take_limit(token: str, earlier: list[str], fields: dict[str, Any]) -> bool:
    for length in (1, 2):  # "under 20" or "under 20 eur"
        if len(earlier) < length or earlier[-length].lower() not in _LIMITS or "below" in fields:
            continue
        limit = read_money(" ".join([*earlier[len(earlier) - length + 1 :], token]))
        # "iPhone Pro Max 256" names a product, so "max" needs a currency.
        if limit and (limit[1] or earlier[-length].lower() != "max"):
            fields["below"], fields["currency"] = limit
            del earlier[-length:]
            return True
    return False


def _unquoted(token: str) -> str:
    quoted = len(token) > 1 and token[0] in '"“' and token[-1] in '"”'
    return token[1:-1] if quoted else token
