"""What passes between the agent and the process that runs Apprise, a line of JSON each."""

from typing import NamedTuple

from agents.privacy.delivery.notes import Note


class Job(NamedTuple):
    number: int
    url: str
    notes: list[Note]
    allow_private: list[str]
    seconds: float
    # Go as far as the first connection, to learn where it leads, and send nothing.
    rehearsal: bool


class Outcome(NamedTuple):
    # How many of the notes, from the first, were in the message.
    notes: int = 0
    trouble: str | None = None
    # The service is there, and objects to this very message.
    rejected: bool = False
    label: str = ""
