"""Which shops and offers a persona's rules name. Searches and watches must agree on it."""

from collections.abc import Iterable
from dataclasses import dataclass
from re import findall

from ontology.offers import Offer
from ontology.taste import Rule, Stance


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
            tuple(plain(rule.name) for rule in held if rule.subject == "brand"),
        )

    def has_brand(self, offer: Offer) -> bool:
        """Most result pages state no brand, so the title has to tell."""
        if not self.brands:
            return False
        return any(map(plain(offer.brand or offer.title).__contains__, self.brands))

    def count(self, shop: str, offer: Offer) -> int:
        return (shop in self.shops) + self.has_brand(offer)


def plain(text: str) -> str:
    """Its words, each between spaces, so that "Acme" is not found in "Acmeister"."""
    return " ".join(["", *findall(r"\w+", text.casefold()), ""])
