"""What a column holds, going by its heading."""

import re
from typing import NamedTuple

from agents.privacy.wishes import read_money

# The first that matches a heading's words decides.
_KINDS = {
    "": r"image|picture|photo|thumbnail|notification|webhook|last|next|current|id|notes?|tags?",
    "url": r"urls?|links?|hyperlink|address(es)?|adresse|lien|enlace|website|web ?page",
    "lowest_in": r"lowest in",
    "drop_percent": r"drop|percent(age)?|discount|%",
    "below": r"target|below|under|max(imum)?|limit|budget|threshold|desired|wanted|goal"
    r"|(alert|notify|wish|buy|my) (price|at)|(ziel|wunsch|max)preis|cible|objetivo",
    "every": r"every|interval+[eo]?|frequency|often|period|schedule|(re)?check|refresh|fréquence",
    "until": r"until|ends?|expir\w+|deadline|bis",
    "currency": r"currency|währung|devise|moneda",
    "paused": r"paused?|disabled|inactive|status|state",
    "active": r"active|enabled|aktiv",
    "search": r"search|query|keywords?",
    "without": r"^without$",
    "kind": r"^kind of shop$",
    "market": r"^market$",
    "title": r"^(?!shop|store|seller).*(title|name)|product|item|what|titel|produkt|artikel|nom",
}
_PATTERNS = {kind: re.compile(rf"(?<!\w)({words})(?!\w)") for kind, words in _KINDS.items()}
_UNIT = re.compile(r"\b(sec(ond)?s?|min(ute)?s?|h|hrs?|hours?|days?|weeks?)\b")


class Heading(NamedTuple):
    text: str
    kind: str  # empty if the column is of no use
    unit: str  # a currency or a unit of time, as in "Target (EUR)" or "interval_minutes"


def read_heading(text: str) -> Heading:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\s_-]+", " ", text[:80]).lower()
    kind = next((kind for kind, pattern in _PATTERNS.items() if pattern.search(words)), "")
    if kind == "title" and "price" in words:
        kind = ""
    if kind == "every" and (unit := _UNIT.search(words)):
        return Heading(text, kind, unit[0])
    signs = re.findall(r"[$€£¥₹]|(?<=[(_])[A-Za-z]{3}\b|(?<= )[A-Z]{3}$", text[:80])
    limit = read_money(f"1 {signs[-1]}") if kind == "below" and signs else None
    return Heading(text, kind, (limit and limit[1]) or "")
