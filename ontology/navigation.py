"""What a door tells the navigation agent of a persona's presses, and the suggestions it gets."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, Field, StringConstraints, model_validator

from ontology.content import Content, Value
from ontology.shopping import PersonaId

MAX_OFFERED = 1000
SHORTEST_COUNTDOWN = 0.4
Device = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9_-]{0,39}$")]
Key = Annotated[str, StringConstraints(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$")]
Keys = Annotated[tuple[Key, ...], Field(max_length=MAX_OFFERED)]
# A session begins; the person presses; the autopilot presses; the person cancels its countdown
# without choosing anything; the person takes its press back.
Event = Literal["begin", "press", "act", "cancel", "undo"]


class Screen(Value):
    place: Key | None = Field(None, description="A name for what is shown.")
    offered: Keys = Field((), description="A menu's options, named by what they choose.")
    safe: Keys = Field((), description="The keys that the autopilot may press here.")


class Step(Content):
    persona: PersonaId
    device: Device
    event: Event
    key: Key | None = None
    screen: Screen = Screen()  # as it is afterwards

    @model_validator(mode="after")
    def _names_its_key(self) -> Self:
        if (self.key is None) == (self.event in ("press", "act")):
            raise ValueError("a press or an act needs a key, and no other event takes one")
        return self


class FollowSuggestions(Content):
    persona: PersonaId
    device: Device


class Suggestion(Value):
    key: Key
    confidence: float


class Countdown(Value):
    """Unless the person does something first, the door presses `key` and reports an act."""

    key: Key
    at: AwareDatetime


class NextKeys(Content):
    turn: int  # grows with each step
    suggestions: tuple[Suggestion, ...]
    countdown: Countdown | None = None
    can_undo: bool = False
    autopilot: bool = False

    def seconds_left(self, now: datetime) -> float | None:
        """None if it is too late for anybody to see the countdown."""
        left = (self.countdown.at - now).total_seconds() if self.countdown else 0
        return round(left, 1) if left >= SHORTEST_COUNTDOWN else None


class SetNavigation(Content):
    """Whatever is None stays as it is."""

    persona: PersonaId
    autopilot: bool | None = None
    sharing: bool | None = None


class DeviceRecord(Value):
    name: Device
    presses: int
    acts: int
    wrong: int


class NavigationProfile(Content):
    autopilot: bool = False
    sharing: bool = False
    devices: tuple[DeviceRecord, ...] = ()


class ForgetPresses(Content):
    persona: PersonaId
