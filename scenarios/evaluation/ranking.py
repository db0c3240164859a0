"""Replays recorded choices to a learner: it scores each round first, and learns from it after."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from agents.learning.learner import Learner, Reaction, skipped
from agents.learning.taste import Prior, Taste, fit_prior
from agents.learning.temperatures import Temperatures
from scenarios.evaluation.choices import Choices, Round
from scenarios.evaluation.metrics import reciprocal_rank, spearman, top_1

PAPER_ROUNDS = 9
HELD_OUT = slice(PAPER_ROUNDS, PAPER_ROUNDS + 3)
_REFIT_GROWTH = 1.3


@dataclass
class Replay:
    scores: dict[int, float] = field(default_factory=dict)  # by row of the table
    top_1: list[float] = field(default_factory=list)
    reciprocal_ranks: list[float] = field(default_factory=list)
    rho: dict[int, list[float]] = field(default_factory=lambda: defaultdict(list))  # by session
    # Top-1 on rounds 10 to 12, by the number of rounds learned from.
    held_out: dict[int, list[float]] = field(default_factory=lambda: defaultdict(list))

    def curve(self) -> list[float]:
        """Spearman's rho by session, as far as a tenth of the people get."""
        return [fmean(rhos) for rhos in self.rho.values() if 10 * len(rhos) >= len(self.rho[0])]

    def rounds_to_match(self, temperatures: "Replay") -> int | None:
        goal = fmean(temperatures.held_out[PAPER_ROUNDS])
        return next((k for k, hits in self.held_out.items() if fmean(hits) >= goal), None)


def alone(learner: Callable[[], Learner]) -> Iterator[Learner]:
    while True:
        yield learner()


def together() -> Iterator[Learner]:
    """Each newcomer starts from a prior fitted on earlier people, anew whenever they grow."""
    earlier: list[Taste] = []
    prior: Prior | None = None
    fitted = 0
    while True:
        if len(earlier) > fitted * _REFIT_GROWTH:
            prior, fitted = fit_prior(earlier), len(earlier)
        earlier.append(Taste(prior=prior))
        yield earlier[-1]


def replay(choices: Choices, learners: Iterator[Learner]) -> Replay:
    result = Replay()
    for rounds, learner in zip(choices.people, learners, strict=False):
        for session, round_ in enumerate(rounds):
            if len(rounds) >= HELD_OUT.stop and session <= PAPER_ROUNDS:
                result.held_out[session] += (
                    top_1(learner.scores(later.items), _best(later)) for later in rounds[HELD_OUT]
                )
            scores = learner.scores(round_.items)
            result.scores.update(zip(round_.rows, scores, strict=True))
            result.top_1.append(top_1(scores, _best(round_)))
            result.reciprocal_ranks.append(reciprocal_rank(scores, _best(round_)))
            result.rho[session].append(spearman(scores, round_.outcomes))
            shown = sorted(range(len(scores)), key=lambda index: -scores[index])
            outcomes = [round_.outcomes[index] for index in shown]
            learner.learn(
                [round_.items[index] for index in shown], reactions(outcomes, choices.rated)
            )
    return result


def baseline(choices: Choices) -> Replay:
    """The temperatures on as much of the data as the speed of learning is measured on."""
    people = [rounds[: HELD_OUT.stop] for rounds in choices.people if len(rounds) >= HELD_OUT.stop]
    return replay(Choices(people, choices.rated), alone(Temperatures))


def report(choices: Choices, result: Replay) -> Iterator[tuple[str, str]]:
    yield "People", str(len(choices.people))
    yield "Rounds", str(len(result.top_1))
    yield "Top-1", f"{fmean(result.top_1):.4f}"
    yield "MRR", f"{fmean(result.reciprocal_ranks):.4f}"
    yield "Spearman's rho", f"{fmean(rho for rhos in result.rho.values() for rho in rhos):.4f}"
    yield "Spearman's rho by session", " ".join(f"{rho:.2f}" for rho in result.curve())
    if result.held_out:
        speeds = " ".join(f"{fmean(hits):.3f}" for hits in result.held_out.values())
        yield "Top-1 on rounds 10-12, after 0-9 rounds", speeds
        needed = result.rounds_to_match(baseline(choices))
        yield "Rounds to match the temperatures' ninth", "over 9" if needed is None else str(needed)


def reactions(outcomes: Sequence[float], rated: bool) -> dict[int, Reaction]:
    """What a person with these outcomes does to the list as it is shown."""
    best, *rest = sorted(range(len(outcomes)), key=lambda index: -outcomes[index])
    acts: dict[int, Reaction] = {best: "buy"}
    if rated and rest:
        acts[rest[0]] = "browse"
        acts[rest[-1]] = "remove"
    return skipped(max(acts), acts) | acts


def _best(round_: Round) -> int:
    return round_.outcomes.index(max(round_.outcomes))
