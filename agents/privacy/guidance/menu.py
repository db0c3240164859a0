"""Something to choose from, as the navigation agent and the autopilot need to know it."""

import hashlib
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from agents.privacy.results import Result
from ontology.navigation import MAX_OFFERED, Screen

if TYPE_CHECKING:
    from agents.privacy.actions.declaration import Caller


class Choice(NamedTuple):
    number: int  # where it stands today
    label: str
    safe: bool  # for the autopilot
    url: str | None = None


@dataclass(frozen=True)
class Menu:
    device: str
    place: str
    choices: Mapping[str, Choice]  # by `token`
    take: Callable[["Caller", str], Awaitable[Result]]  # the autopilot's press
    back: Callable[["Caller"], Awaitable[Result]]  # and its undoing
    subject: object  # a list's id, or a turn of dialogue

    @property
    def screen(self) -> Screen:
        offered = tuple(self.choices)[:MAX_OFFERED]
        safe = tuple(key for key in offered if self.choices[key].safe)
        return Screen(place=token(self.place), offered=offered, safe=safe)


def token(name: str) -> str:
    """The navigation agent need only tell things apart, so it is not told what they are."""
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:16]
