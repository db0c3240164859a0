"""A push before it meets a service, and how many of them one message takes."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple
from urllib.parse import quote

MAX_SUBJECT = 120
# What starts a mention, a tag or a disguised link in services that call their format plain text.
_LIVE = re.compile(r"@(?=[\w&])|<(?=\S)|\](?=\()")
_MARKUP = re.compile(r"[<>\[\]*_`~|\\@#{}]|&(?=\S)|=(?=\?)")


class Note(NamedTuple):
    subject: str
    text: str
    link: str = ""

    @property
    def body(self) -> str:
        return f"{self.text}\n{self.link}".rstrip()

    def inert(self) -> "Note":
        """Looks the same, but a zero-width space keeps it from paging a room or hiding a link."""
        link = _LIVE.sub(lambda live: quote(live[0]), self.link)
        return Note(self.subject, _LIVE.sub("\\g<0>\u200b", self.text), link)


class Bundle(NamedTuple):
    subject: str
    body: str
    notes: int


def bundle(notes: Sequence[Note], room: int, size: Callable[[str], int] = len) -> Bundle:
    """The first note, and as many more as fit in `room` whole."""
    bodies: list[str] = []
    for note in notes:
        room -= size(note.body + "\n\n")
        if bodies and room < 0:
            break
        bodies.append(note.body)
    subject = _plain(notes[0].subject) if len(bodies) == 1 else f"Shopfolk: {len(bodies):,} alerts"
    return Bundle(subject, "\n\n".join(bodies), len(bodies))


def _plain(subject: str) -> str:
    """Services paste the subject into markup and mail headers as it is. The body has it whole."""
    subject = " ".join(_MARKUP.sub(" ", subject).split())
    return subject if len(subject) <= MAX_SUBJECT else subject[: MAX_SUBJECT - 1] + "…"
