"""What every predictor of the next key can do."""

from typing import NamedTuple, Protocol

MAX_GUESSES = 3


class Scene(NamedTuple):
    """What is before the person. A device with fixed keys need say nothing."""

    place: str = ""
    offered: tuple[str, ...] = ()  # of a menu, by what they choose and not by position


class Guess(NamedTuple):
    key: str
    confidence: float


class Learner(Protocol):
    def begin(self) -> None:
        """A new session starts."""

    def see(self, scene: Scene) -> None:
        """Holds until the next key."""

    def suggest(self) -> list[Guess]:
        """Up to three keys, likeliest first. Asking changes nothing."""

    def learn(self, key: str) -> None:
        """The person pressed this."""

    def remember(self, key: str) -> None:
        """As `learn`, for a press from the stored history, so as cheaply as may be."""

    def follow(self, key: str) -> None:
        """The autopilot pressed this. It changes where the person is, and teaches nothing."""

    def undo(self) -> None:
        """The person took back the autopilot's latest press."""
