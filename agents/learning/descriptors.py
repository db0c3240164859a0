"""A taste in a few coarse words, and a taste started from them (IntelliShopper, section 3.3)."""

from collections.abc import Mapping
from typing import Any

from agents.learning.taste import Taste
from agents.learning.taste.beliefs import PRICE, SLOPE, Key, belief
from ontology.personae import Descriptor, Level, Trait

KEYS: Mapping[Trait, Key] = {
    "price": (PRICE, SLOPE),
    "shipping": ("shipping", SLOPE),
    "discount": ("discount", SLOPE),
    "auction": ("auction", SLOPE),
}
# In deviations of the built-in belief: the cuts that part a normal population in three, and the
# mean of each third.
_CUT = 0.43
_CENTRES = {"low": -1.09, "usual": 0.0, "high": 1.09}


def describe(taste: Taste, keys: Mapping[Trait, Key] = KEYS) -> dict[Trait, Level]:
    learned = taste.learned()
    return {trait: _level(learned.get(key, 0.0) / belief(key)[1]) for trait, key in keys.items()}


def seeded(
    state: Mapping[str, Any], descriptor: Descriptor, keys: Mapping[Trait, Key] = KEYS
) -> dict[str, Any]:
    """Moves the starting belief, so that feedback can still overrule it."""
    memory = {(name, part): weight for name, part, weight in state.get("memory", ())}
    for trait, level in descriptor.items():
        memory[keys[trait]] = _CENTRES[level] * belief(keys[trait])[1]
    return {**state, "memory": [[*key, weight] for key, weight in memory.items()]}


def _level(deviations: float) -> Level:
    return "usual" if abs(deviations) < _CUT else "high" if deviations > 0 else "low"
