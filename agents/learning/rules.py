"""The shops and brands that a persona prefers or blocks. They hold whichever learner ranks."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from re import findall

from behaviours.errors import Refused
from ontology.offers import Offer
from ontology.taste import Rule, SetRule, Stance

MAX_RULES = 200
# In log odds: more than price usually decides, and less than being the thing asked for.
PREFERENCE = 1.5


@dataclass(frozen=True)
class Names:
    """Those of one stance."""

    shops: frozenset[str]
    brands: tuple[str, ...]

    @classmethod
    def under(cls, stance: Stance, rules: Iterable[Rule]) -> "Names":
        held = [rule for rule in rules if rule.stance == stance]
        return cls(
            frozenset(rule.name for rule in held if rule.subject == "shop"),
            tuple(_plain(rule.name) for rule in held if rule.subject == "brand"),
        )

    def has_brand(self, offer: Offer) -> bool:
        """Most result pages state no brand, so the title has to tell."""
        if not self.brands:
            return False
        return any(map(_plain(offer.brand or offer.title).__contains__, self.brands))

    def count(self, shop: str, offer: Offer) -> int:
        return (shop in self.shops) + self.has_brand(offer)


def amended(
    rules: Sequence[Rule], asked: SetRule, shops: Collection[str]
) -> tuple[list[Rule], Rule]:
    """The rules with the one asked for, and that one as it was understood."""
    new = _understood(asked, {*shops, *(rule.name for rule in rules if rule.subject == "shop")})
    kept = [r for r in rules if (r.subject, _plain(r.name)) != (new.subject, _plain(new.name))]
    if new.stance == "neutral":
        if len(kept) == len(rules):
            raise Refused("not-found", f'"{new.name}" is neither preferred nor blocked')
        return kept, new
    if len(kept) >= MAX_RULES:
        raise Refused("invalid", f"a persona may prefer or block {MAX_RULES} shops and brands")
    return [*kept, new], new


def shop_named(name: str, shops: Collection[str]) -> str:
    """Whole words of a shop's name will do, if no other has them."""
    fitting = [shop for shop in shops if _plain(shop) == _plain(name)]
    fitting = fitting or sorted(shop for shop in shops if _plain(name) in _plain(shop))
    if not fitting:
        raise Refused("not-found", f'there is no shop named "{name}"; "shops" lists them')
    if len(fitting) > 1:
        raise Refused("invalid", f'"{name}" could be {" or ".join(fitting[:5])}')
    return fitting[0]


def _understood(asked: SetRule, shops: Collection[str]) -> Rule:
    if not _plain(asked.name).strip():
        raise Refused("invalid", "name a shop or a brand")
    is_shop = any(_plain(asked.name) in _plain(shop) for shop in shops)
    if asked.subject == "shop" or (asked.subject is None and is_shop):
        return Rule(subject="shop", name=shop_named(asked.name, shops), stance=asked.stance)
    return Rule(subject="brand", name=asked.name, stance=asked.stance)


def _plain(text: str) -> str:
    """Its words, each between spaces, so that "Acme" is not found in "Acmeister"."""
    return " ".join(["", *findall(r"\w+", text.casefold()), ""])
