"""The shops and brands that a persona prefers or blocks. They hold whichever learner ranks."""

from collections.abc import Collection, Sequence

from behaviours.errors import Refused
from ontology.names import plain
from ontology.taste import Rule, SetRule

MAX_RULES = 200
# In log odds: more than price usually decides, and less than being the thing asked for.
PREFERENCE = 1.5


def amended(
    rules: Sequence[Rule], asked: SetRule, shops: Collection[str]
) -> tuple[list[Rule], Rule]:
    """The rules with the one asked for, and that one as it was understood."""
    new = _understood(asked, {*shops, *(rule.name for rule in rules if rule.subject == "shop")})
    kept = [r for r in rules if (r.subject, plain(r.name)) != (new.subject, plain(new.name))]
    if new.stance == "neutral":
        if len(kept) == len(rules):
            raise Refused("not-found", f'"{new.name}" is neither preferred nor blocked')
        return kept, new
    if len(kept) >= MAX_RULES:
        raise Refused("invalid", f"a persona may prefer or block {MAX_RULES} shops and brands")
    return [*kept, new], new


def shop_named(name: str, shops: Collection[str]) -> str:
    """Whole words of a shop's name will do, if no other has them."""
    fitting = [shop for shop in shops if plain(shop) == plain(name)]
    fitting = fitting or sorted(shop for shop in shops if plain(name) in plain(shop))
    if not fitting:
        raise Refused("not-found", f'there is no shop named "{name}"; "shops" lists them')
    if len(fitting) > 1:
        raise Refused("invalid", f'"{name}" could be {" or ".join(fitting[:5])}')
    return fitting[0]


def _understood(asked: SetRule, shops: Collection[str]) -> Rule:
    if not plain(asked.name).strip():
        raise Refused("invalid", "name a shop or a brand")
    is_shop = any(plain(asked.name) in plain(shop) for shop in shops)
    if asked.subject == "shop" or (asked.subject is None and is_shop):
        return Rule(subject="shop", name=shop_named(asked.name, shops), stance=asked.stance)
    return Rule(subject="brand", name=asked.name, stance=asked.stance)
