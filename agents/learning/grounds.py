"""What a list keeps of the profile that ranked it, and the explanations drawn from that."""

from collections.abc import Mapping, Sequence
from typing import Any

from agents.learning.learner import Features
from agents.learning.rules import PREFERENCE
from agents.learning.taste import Scorer, Taste
from agents.learning.temperatures import Temperatures
from ontology.names import Names
from ontology.shopping import Hit
from ontology.taste import Ground, LearnerName, Rule


def basis_of(
    name: LearnerName, learner: Taste | Temperatures, preferred: Sequence[Rule]
) -> dict[str, Any]:
    rules = [rule.model_dump() for rule in preferred]
    return {"learner": name, "state": learner.basis(), "rules": rules}


def grounds(
    basis: Mapping[str, Any], hits: Sequence[Hit], features: Sequence[Features], at: int, top: int
) -> tuple[Ground, ...]:
    """What sets one hit apart from the `top` first, strongest first."""
    judge = Scorer.from_state if basis["learner"] == "taste" else Temperatures
    found = judge(basis["state"]).explain(features, at, top)
    for rule in map(Rule.model_validate, basis["rules"]):
        preferred = Names.under("prefer", [rule])
        has = [preferred.count(hit.shop, hit.offer) for hit in hits]
        text = f"{'the' if has[at] else 'not the'} {rule.subject} {rule.name}, which you prefer"
        effect = PREFERENCE * (has[at] - sum(has[:top]) / top)
        found.append(Ground(feature="preference", effect=effect, text=text))
    telling = (ground for ground in found if abs(ground.effect) > 1e-9)
    return tuple(sorted(telling, key=lambda ground: -abs(ground.effect)))
