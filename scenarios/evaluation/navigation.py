"""Replays recorded presses in the file's order: a learner predicts each, and then learns it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from agents.navigation.autopilot import Budget
from agents.navigation.crowd import Crowd
from agents.navigation.learner import Learner
from agents.navigation.mixer import Mixer
from agents.navigation.qlearning import EpsilonGreedy, QLearning
from agents.runtime.tables import BadTable, Table

Newcomer = Callable[[str], Learner]


class Row(NamedTuple):
    user: str
    session: str
    action: str


@dataclass
class Replay:
    guesses: list[list[str]] = field(default_factory=list)
    acted: list[bool] = field(default_factory=list)
    budget: Budget = field(default_factory=Budget)  # one for the whole file
    top_1: int = 0
    top_3: int = 0

    @property
    def saved(self) -> float:
        return (self.budget.acts - self.budget.wrong) / self.budget.presses


def read_presses(table: Table) -> list[Row]:
    actions = table.texts("action")
    sessions = table.texts("session") if "session" in table.columns else [""] * len(actions)
    rows = list(map(Row, table.texts("user"), sessions, actions))
    for row, line in zip(rows, table.lines, strict=True):
        if not (row.user and row.action):
            raise BadTable(f"line {line} has no {'action' if row.user else 'user'}")
    if not rows:
        raise BadTable("the table has no rows")
    return rows


def newcomers(learner: str, shared: bool = False) -> Newcomer:
    crowd = Crowd() if shared else None

    def newcomer(user: str) -> Learner:
        if learner != "mixer":
            return QLearning() if learner == "q-learning" else EpsilonGreedy()
        mixer = Mixer()
        if crowd:
            mixer.join(crowd, user)
        return mixer

    return newcomer


def replay(rows: Sequence[Row], newcomer: Newcomer) -> Replay:
    result = Replay()
    for learner, action in turns(rows, newcomer):
        guesses = learner.suggest()
        keys = [guess.key for guess in guesses]
        acted = bool(guesses) and result.budget.allows(guesses[0].confidence)
        result.guesses.append(keys)
        result.acted.append(acted)
        result.top_1 += action in keys[:1]
        result.top_3 += action in keys
        result.budget.count(acted=acted)
        if acted and action != keys[0]:
            result.budget.charge()
        learner.learn(action)
    return result


def report(rows: Sequence[Row], result: Replay) -> Iterator[tuple[str, str]]:
    budget = result.budget
    yield "Users", str(len({row.user for row in rows}))
    yield "Presses", str(len(rows))
    yield "Top-1", f"{result.top_1 / len(rows):.4f}"
    yield "Top-3", f"{result.top_3 / len(rows):.4f}"
    yield "Presses saved", f"{result.saved:.2%}"
    yield "Wrong acts per press", f"{budget.wrong / len(rows):.2%}"
    yield "Wrong acts per act", f"{budget.wrong / budget.acts:.2%}" if budget.acts else "no acts"


def predictions(result: Replay) -> Iterable[Sequence[str | int]]:
    yield "first", "second", "third", "acted"
    for keys, acted in zip(result.guesses, result.acted, strict=True):
        yield *(*keys, "", "", "")[:3], int(acted)


def turns(rows: Sequence[Row], newcomer: Newcomer) -> Iterator[tuple[Learner, str]]:
    last_rows = {row.user: at for at, row in enumerate(rows)}  # only to free memory
    present: dict[str, tuple[Learner, str]] = {}
    for at, (user, session, action) in enumerate(rows):
        learner, earlier = present.pop(user) if user in present else (newcomer(user), session)
        if session != earlier:
            learner.begin()
        if at < last_rows[user]:
            present[user] = learner, session
        yield learner, action
