"""One persona at one device: its learner, and the rules that the autopilot keeps."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from agents.navigation.autopilot import MAX_IN_A_ROW, Budget
from agents.navigation.learner import Guess, Learner, Scene
from ontology.navigation import Event, Screen


class OutOfTurn(ValueError):
    pass


class Entry(NamedTuple):
    """A line of the history. The place is where the key was pressed."""

    event: str
    key: str = ""
    place: str = ""


def recall(learner: Learner, history: Iterable[Entry], press: Callable[[str], None]) -> None:
    """`press` is the learner's `learn` or its `remember`."""
    for event, key, place in history:
        learner.see(Scene(place))
        match event:
            case "begin":
                learner.begin()
            case "press":
                press(key)
            case "act":
                learner.follow(key)
            case "undo":
                learner.undo()


class Pilot:
    def __init__(self, learner: Learner, budget: Budget, engaged: bool = False) -> None:
        self.learner = learner
        self.budget = budget
        self.engaged = engaged
        self.guesses: list[Guess] = learner.suggest()
        self._screen = Screen()
        self._acts: list[tuple[Screen, str]] = []  # since the person last pressed
        self._overruled = False

    @property
    def can_undo(self) -> bool:
        return bool(self._acts)

    @property
    def plan(self) -> str | None:
        """The key that the autopilot is counting down to."""
        if not (self.engaged and self.guesses) or self._overruled:
            return None
        (key, confidence), here = self.guesses[0], self._screen
        circling = here.place and any(
            (screen.place, pressed) == (here.place, key) for screen, pressed in self._acts
        )
        if circling or len(self._acts) >= MAX_IN_A_ROW or key not in here.safe:
            return None
        return key if self.budget.allows(confidence) else None

    def step(self, event: Event, key: str, screen: Screen) -> list[Entry]:
        """Returns what to add to the history."""
        entries = [Entry(event, key, self._screen.place or "")]
        match event:
            case "begin":
                self.learner.begin()
                self._acts, self._overruled = [], False
            case "press":
                self._press(key)
            case "act":
                self._act(key)
            case "undo":
                screen = self._undo()
            case "cancel":
                if (plan := self.plan) is None:
                    return []
                # It teaches what an act and its undoing would.
                entries = [entries[0]._replace(event="act", key=plan), Entry("undo")]
                self._act(plan)
                screen = self._undo()
        self._screen = screen
        self.learner.see(Scene(screen.place or "", screen.offered))
        self.guesses = self.learner.suggest()
        return entries

    def _press(self, key: str) -> None:
        """Another key than the planned one is a wrong act that the person was quick to stop."""
        wrong = self.plan not in (None, key)
        self.budget.count(acted=wrong)
        if wrong:
            self.budget.charge()
        self.learner.learn(key)
        self._acts, self._overruled = [], False

    def _act(self, key: str) -> None:
        if key != self.plan:
            raise OutOfTurn("the autopilot is not counting down to that key")
        self.budget.count(acted=True)
        self.learner.follow(key)
        self._acts.append((self._screen, key))

    def _undo(self) -> Screen:
        if not self._acts:
            raise OutOfTurn("the autopilot has done nothing to undo")
        if not self._overruled:  # what followed from one wrong turn is not wrong again
            self.budget.charge()
        self._overruled = True
        self.learner.undo()
        return self._acts.pop()[0]
