"""When the autopilot may press: how sure it must be, and how often it may be wrong."""

from dataclasses import dataclass

MAX_IN_A_ROW = 8
WRONG_PER_HUNDRED = 3
_WRONG_ACT = 100  # what one costs, where a press earns `WRONG_PER_HUNDRED`
_MOST_SAVED = 15 * _WRONG_ACT  # so that a good year does not pay for a bad week
_WARY, _BOLD = 0.95, 0.5


@dataclass
class Budget:
    """It acts only when it could pay for being wrong, so the limit holds after every press.

    The less it has saved, the surer it must be. So the bar settles where wrong acts cost what
    presses earn, however well the learner knows its own odds.
    """

    presses: int = 0
    acts: int = 0
    wrong: int = 0
    saved: int = 0

    @classmethod
    def with_advance(cls) -> "Budget":
        """One wrong act is lent, or a newcomer would wait 34 presses for the first act."""
        return cls(saved=_WRONG_ACT)

    def allows(self, confidence: float) -> bool:
        bar = _WARY - (_WARY - _BOLD) * self.saved / _MOST_SAVED
        return self.saved >= _WRONG_ACT and confidence >= bar

    def count(self, *, acted: bool) -> None:
        self.presses += 1
        self.acts += acted
        self.saved = min(self.saved + WRONG_PER_HUNDRED, _MOST_SAVED)

    def charge(self) -> None:
        self.wrong += 1
        self.saved -= _WRONG_ACT
