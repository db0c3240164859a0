"""Reads a watch as people type it: `espresso grinder under 150 every 2h for 3 weeks`."""

import re
from datetime import UTC, datetime
from typing import Any

from agents.privacy.periods import read_end, read_period
from agents.privacy.wishes import read_money
from behaviours.errors import Refused

_TOKEN = re.compile(r'-?["“][^"“”]*["”]|\S+')
_LONGEST_CLAUSE = 8  # words
_ANY_TIME = datetime(2000, 1, 1, tzinfo=UTC)
_FILLER = ("and", "or", "check", "checking", "if", "when", "it", "is", "goes", "falls", "drops")
_ADDRESS = re.compile(r"https?://\S+|(?:www\.[\w.-]+|(?:[\w-]+\.)+[a-z]{2,}(?::\d+)?/)\S*", re.I)
_CLEARING = {
    "forever": "until",
    "indefinitely": "until",
    "no end": "until",
    "no target": "below",
    "no limit": "below",
    "any price": "below",
    "any drop": "lowest_in",
}


def read_terms(line: str) -> tuple[str, dict[str, Any]]:
    """What is left of the line, and the terms that ended it, in any order."""
    tokens, passed = _TOKEN.findall(line), list[str]()
    terms: dict[str, Any] = {}
    while tokens:
        for length in range(min(_LONGEST_CLAUSE, len(tokens)), 0, -1):
            clause = _clause(" ".join(tokens[-length:]).lower().rstrip(",."))
            if clause and not clause.keys() & terms.keys():
                terms |= clause
                del tokens[-length:]
                while tokens and tokens[-1].lower() in _FILLER:
                    tokens.pop()
                break
        else:  # a search's own filters may stand between the terms
            if not (
                own := re.search(r"(^| )(-[^\W\d]\S*|in (stores|auctions))$", " ".join(tokens))
            ):
                break
            passed.insert(0, own[2])
            del tokens[-len(own[2].split()) :]
    return " ".join(tokens + passed).rstrip(","), terms


def read_watch(line: str) -> dict[str, Any]:
    subject, terms = read_terms(line)
    words = [word.strip("<>,;") for word in subject.split()]
    addresses = [word for word in words if _ADDRESS.fullmatch(word)]
    if addresses:
        if odd := [word for word in words if word not in (*addresses, "and", "or", "")]:
            raise not_understood(" ".join(odd))
        return terms | {"urls": [url if "://" in url else f"https://{url}" for url in addresses]}
    if hit := re.fullmatch(r"(?:hit )?#?([0-9]{1,3})", subject, re.I):
        return terms | {"hit": int(hit[1])}
    if not subject:
        raise Refused("invalid", "say what to watch, as in: watch coffee under 20 every 2h")
    if unclear := re.search(r" ((?:every|until) \d\S*(?: \S+)?)$", subject, re.I):
        raise not_understood(unclear[1])
    return terms | {"query": subject}


def not_understood(words: str) -> Refused:
    examples = "under 80, drop 10%, lowest in 30 days, every 2h, for 3 weeks, until 24 December"
    return Refused("invalid", f'I do not understand "{words[:80]}". You can say: {examples}')


def _clause(text: str) -> dict[str, Any] | None:
    first, _, rest = text.partition(" ")
    if text in _CLEARING:
        return {_CLEARING[text]: None}
    if first in ("under", "below", "target", "<", "<=") and (limit := read_money(rest)):
        return {"below": limit[0], "currency": limit[1]}
    if drop := re.fullmatch(r"drops? (?:of |by )?([\d.]+) ?(?:%|percent)|([\d.]+) ?% drop", text):
        return {"drop_percent": drop[1] or drop[2]}
    if text.startswith("lowest in ") and (period := read_period(rest)):
        return {"lowest_in": period.days}
    if rest.isdigit():  # "for 2" is people and "every 2" is unclear: neither is seconds
        return None
    often = first in ("every", "each", "once", "twice") or " times " in text
    if (often or (not rest and text.endswith("ly"))) and read_period(text):
        return {"every": text}
    if first == "for" and read_period(rest):
        return {"until": rest}
    if first in ("until", "till") and read_end(rest, _ANY_TIME):
        return {"until": rest}
    return None
