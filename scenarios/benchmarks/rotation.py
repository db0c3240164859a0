"""What a rotation keeps of the ranking, and how often the learning agent could link the personae.

All of a group rotate at once. The linker has each old profile, and guesses one for each new
persona: among those that fit its descriptor, the one whose learned weights are most alike.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from math import hypot, log
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

from agents.learning.descriptors import KEYS, describe, seeded
from agents.learning.features import features
from agents.learning.learner import skipped
from agents.learning.taste import Taste
from agents.learning.taste.beliefs import SLOPE, Key, belief
from agents.runtime.tables import read_table
from ontology.offers import Offer
from ontology.personae import Level, Trait
from scenarios.evaluation.choices import Round, read_choices
from scenarios.evaluation.metrics import top_1

NOW = datetime(2026, 1, 1, tzinfo=UTC)
GROUP = 20
BRANDS = ("acme", "birch", "corvid", "dune", "ember")
AFTER = 5  # rounds of the new persona
Weights = Mapping[Key, float]


def run(data: Path) -> Iterator[tuple[str, str]]:
    yield from trade("simulated", simulated(600, 15 + AFTER), KEYS, (0, 1, 2))
    table = read_table((data / "preferences" / "cracker.csv").read_bytes())
    households = [rounds for rounds in read_choices(table).people if len(rounds) >= 8 + AFTER]
    yield from trade("cracker", households, {"price": ("price", SLOPE)}, (0, 1))


def trade(
    name: str, people: Sequence[list[Round]], keys: Mapping[Trait, Key], sizes: Sequence[int]
) -> Iterator[tuple[str, str]]:
    people = people[: len(people) // GROUP * GROUP]
    olds = [Taste() for _ in people]
    for taste, rounds in zip(olds, people, strict=True):
        _shop(taste, rounds[:-AFTER])
    yield f"{name}: people, in groups of {GROUP}", str(len(people))
    for size in (*sizes, None):
        carried = [_chosen(old, keys, size or 0) for old in olds]
        states: list[dict[str, Any]] = [
            old.state() if size is None else seeded({}, descriptor, keys)
            for old, descriptor in zip(olds, carried, strict=True)
        ]
        news = [Taste(state) for state in states]
        # A descriptor says nothing beyond which old profiles fit it.
        at_once = _linked(
            olds, [old.learned() if size is None else {} for old in olds], carried, keys
        )
        hits = [_shop(new, rounds[-AFTER:]) for new, rounds in zip(news, people, strict=True)]
        later = _linked(olds, [new.learned() for new in news], carried, keys)
        what = "the whole profile" if size is None else f"traits: {size}"
        yield (
            f"{name}, {what}: top-1 in {AFTER} rounds; linked at once, after them",
            f"{fmean(map(fmean, hits)):.3f}; {at_once:.0%} {later:.0%}",
        )


def simulated(people: int, rounds: int) -> list[list[Round]]:
    """Logit choosers among eight offers, who differ in the four traits and in brands."""
    random = Random(0)
    everyone = []
    for _ in range(people):
        tastes = {
            key[0]: random.gauss(belief(key)[0], 1.5 * belief(key)[1]) for key in KEYS.values()
        }
        brands = {brand: random.gauss(0, 0.7) for brand in BRANDS}
        everyone.append([_round(random, tastes, brands) for _ in range(rounds)])
    return everyone


def _round(random: Random, tastes: Mapping[str, float], brands: Mapping[str, float]) -> Round:
    hits = features([_offer(random) for _ in range(8)], "kettle", NOW)
    worths = [
        sum(tastes.get(name, 0) * value for name, value in hit.items() if isinstance(value, float))
        + brands[str(hit["brand"])]
        - log(random.expovariate(1))
        for hit in hits
    ]
    return Round([], hits, [float(worth == max(worths)) for worth in worths])


def _offer(random: Random) -> Offer:
    price = Decimal(round(random.lognormvariate(3.5, 0.3)))
    return Offer(
        title="kettle",
        url="https://shop.example/kettle",
        price=price,
        currency="USD",
        shipping=Decimal(random.choice((0, 0, 5, 10))),
        was_price=price * 2 if random.random() < 0.3 else None,
        brand=random.choice(BRANDS),
        bids=0 if random.random() < 0.3 else None,
    )


def _shop(taste: Taste, rounds: Sequence[Round]) -> list[float]:
    """Predicts, then learns. Returns whether each choice was ranked first."""
    hits = []
    for one in rounds:
        scores, chosen = taste.scores(one.items), one.outcomes.index(1)
        hits.append(top_1(scores, chosen))
        order = sorted(range(len(scores)), key=lambda at: -scores[at])
        place = order.index(chosen)
        taste.learn([one.items[at] for at in order], skipped(place, ()) | {place: "buy"})
    return hits


def _chosen(old: Taste, keys: Mapping[Trait, Key], size: int) -> dict[Trait, Level]:
    """As a user would: the first traits that are not usual, and then the usual ones."""
    levels = sorted(describe(old, keys).items(), key=lambda item: item[1] == "usual")
    return dict(levels[:size])


def _linked(
    olds: Sequence[Taste],
    news: Sequence[Weights],
    carried: Sequence[Mapping[Trait, Level]],
    keys: Mapping[Trait, Key],
) -> float:
    weights = [old.learned() for old in olds]
    expected = [_chosen(old, keys, len(carried[0])) for old in olds]
    right = []
    for at, (new, descriptor) in enumerate(zip(news, carried, strict=True)):
        first = at - at % GROUP
        likeness = [
            _cosine(weights[other], new) if expected[other] == descriptor else -2.0
            for other in range(first, first + GROUP)
        ]
        right.append(top_1(likeness, at - first))
    return fmean(right)


def _cosine(one: Weights, other: Weights) -> float:
    shared = sum(weight * other.get(key, 0.0) for key, weight in one.items())
    return shared and shared / (hypot(*one.values()) * hypot(*other.values()))
