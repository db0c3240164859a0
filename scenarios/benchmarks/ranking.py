"""How well and how fast the ranking learners learn, with river beside them."""

import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from random import Random
from statistics import fmean, median
from typing import Any

from agents.learning.features import features
from agents.learning.learner import Features, Reaction, skipped
from agents.learning.taste import Taste
from agents.learning.temperatures import Temperatures
from agents.runtime.tables import read_table
from ontology.offers import Offer
from scenarios.benchmarks.result_pages import labelled_pages, offers_on
from scenarios.evaluation.choices import read_choices
from scenarios.evaluation.choosers import KINDS, simulated
from scenarios.evaluation.ranking import alone, baseline, replay, together

NOW = datetime(2026, 1, 1, tzinfo=UTC)
EVENTS = 10_000


class River:
    """river's logistic regression on differences between the chosen hit and each other."""

    def __init__(self) -> None:
        self._model = import_module("river.linear_model").LogisticRegression(
            optimizer=import_module("river.optim").SGD(0.1), intercept_lr=0
        )
        self._scaler = import_module("river.preprocessing").StandardScaler()

    def scores(self, hits: Sequence[Features]) -> list[float]:
        weights = self._model.weights
        return [sum(weights.get(k, 0) * x for k, x in self._vector(hit).items()) for hit in hits]

    def learn(self, hits: Sequence[Features], reactions: Mapping[int, Reaction]) -> None:
        for hit in hits:
            self._scaler.learn_one(self._numbers(hit))
        others = [self._vector(hit) for hit in hits]
        chosen = others.pop(next(at for at in reactions if reactions[at] == "buy"))
        for other in others:
            gap = {key: chosen.get(key, 0) - other.get(key, 0) for key in chosen | other}
            self._model.learn_one(gap, True)

    def state(self) -> dict[str, Any]:
        return dict(self._model.weights)

    def _numbers(self, hit: Features) -> dict[str, float]:
        return {name: value for name, value in hit.items() if isinstance(value, float)}

    def _vector(self, hit: Features) -> dict[str, float]:
        words = {f"{name}={value}": 1.0 for name, value in hit.items() if isinstance(value, str)}
        return {**words, **self._scaler.transform_one(self._numbers(hit))}


def run(data: Path) -> Iterator[tuple[str, str]]:
    yield from speed(data)
    files = {
        name: read_choices(read_table((data / "preferences" / f"{name}.csv").read_bytes()))
        for name in ("camera", "icecream", "cracker")
    }
    for name, choices in (files | {kind: simulated(kind) for kind in KINDS}).items():
        paper = baseline(choices)
        for learner, learners in (
            ("temperatures", alone(Temperatures)),
            ("river", alone(River)),
            ("taste", alone(Taste)),
            ("taste, shared", together()),
        ):
            started = time.process_time()
            result = replay(choices, learners)
            cost = (time.process_time() - started) / len(result.top_1) * 1000
            yield (
                f"{name}, {learner}: top-1, MRR, rounds, CPU a round",
                f"{fmean(result.top_1):.3f} {fmean(result.reciprocal_ranks):.3f} "
                f"{result.rounds_to_match(paper)} {cost:.2f} ms",
            )


def speed(data: Path) -> Iterator[tuple[str, str]]:
    """On the offers of the saved result pages, as if one search had found 1,000 of them."""
    found = [(page.shop, offer) for page in labelled_pages(data) for offer in offers_on(page.page)]
    random = Random(0)
    sample = random.choices(found, k=1000)
    shops = [shop for shop, _ in sample]
    offers: list[Offer] = [offer for _, offer in sample]
    hits = features(offers, "apple ipad", NOW, shops)
    taste, events = Taste(), 0

    def update() -> int:
        random.shuffle(hits)
        clicked = random.randrange(30)
        taste.learn(hits, skipped(clicked, ()) | {clicked: "browse"})
        taste.learned()  # the weights are fitted when they are first needed
        return clicked + 1

    def rank(learner: Taste) -> list[float]:
        return sorted(learner.scores(features(offers, "apple ipad", NOW, shops)))

    yield "Ranking 1,000 hits, features included, no history", _cpu(lambda: rank(taste))
    while events < EVENTS:
        events += update()
    saved = json.dumps(taste.state())
    yield f"The same after {EVENTS:,} events", _cpu(lambda: rank(taste))
    yield "The same, from the saved profile", _cpu(lambda: rank(Taste(json.loads(saved))))
    yield f"An update after {EVENTS:,} events", _cpu(update)
    yield "The saved profile", f"{len(saved) / 1000:.0f} kB"


def _cpu(work: Callable[[], object]) -> str:
    times = []
    for _ in range(31):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return f"{median(times) * 1000:.1f} ms"
