"""Reads what a correction is about, in the words in which a profile shows it."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from agents.learning.taste.beliefs import PRICE, SCALED, SLOPE, TITLE, Key
from agents.learning.taste.explaining import ENDS, end_text, value_text
from agents.learning.taste.relevance import plain_lines
from behaviours.errors import Refused

_DISCRETE = ("shop", "brand", "condition", TITLE)
_CONDITIONS = ("new", "used", "refurbished")
_HINT = "name one thing, as in: low price, auctions, brand acme, shop NAME, or a word of a title"


@dataclass(frozen=True)
class Target:
    feature: str
    value: str | None = None
    low: bool = False  # the low end of a number is meant

    def text(self, whole: bool) -> str:
        if self.value is not None:
            return value_text(self.feature, self.value)
        return f"the {self.feature}" if whole else end_text(self.feature, not self.low)


def meant(words: str, known: Collection[Key]) -> Target:
    words = " ".join(words.replace('"', " ").split())
    words = re.sub(r"(?i)^(likes|dislikes|leans to) (the )?|^the | in the title$", "", words)
    features = {*SCALED, *_DISCRETE, *(name for name, _ in known)}
    if target := _phrases(features).get(_bare(words)):
        return target
    for feature in sorted(features, key=len, reverse=True):
        if words.casefold().startswith(feature + " "):
            return checked(feature, words[len(feature) + 1 :], known)
    if words.casefold() in _CONDITIONS:
        return Target("condition", words.casefold())
    if ("brand", "=" + words.casefold()) in known:
        return Target("brand", words.casefold())
    return checked(TITLE, words, known)


def checked(feature: str, value: str | None, known: Collection[Key]) -> Target:
    """With the value spelt as in the features."""
    if feature not in {*SCALED, *_DISCRETE, *(name for name, _ in known)}:
        raise Refused("not-found", f'the profile has no feature "{feature}"')
    if value is None:
        return Target(feature)
    if feature in SCALED:
        raise Refused("invalid", _HINT)
    if feature == TITLE:
        if len(words := plain_lines([value])[0].split()) != 1:
            raise Refused("invalid", _HINT)
        return Target(TITLE, words[0])
    return Target(feature, value if feature == "shop" else value.casefold())


def has_ends(feature: str, known: Collection[Key]) -> bool:
    return feature in SCALED or (feature, SLOPE) in known


def _phrases(features: Collection[str]) -> dict[str, Target]:
    phrases = {"price": Target(PRICE), "cheap": Target(PRICE, low=True)}
    phrases |= dict.fromkeys(("dear", "expensive"), Target(PRICE))
    phrases["free shipping"] = Target("shipping", low=True)
    for feature in features:
        phrases[_bare(feature)] = Target(feature)
        if feature in ENDS or feature not in _DISCRETE:
            for high in (False, True):
                phrases[_bare(end_text(feature, high))] = Target(feature, low=not high)
    return phrases


def _bare(phrase: str) -> str:
    return re.sub(r"^(an?|the) |s$", "", phrase.casefold())
