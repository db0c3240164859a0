"""An agent's short memory of the conversations that it opened, without their contents."""

import secrets
from collections import deque
from collections.abc import Callable
from datetime import datetime, timedelta
from itertools import islice
from typing import TYPE_CHECKING

from ontology.acl import Act, Envelope
from ontology.content import Content
from ontology.observing import Bookmark, Observation, Passage, gist
from ontology.roles import name_of

if TYPE_CHECKING:
    from behaviours.conversation import Conversation

MAX_ENTRIES = 2000  # four searches of 100 shops
MAX_AGE = timedelta(hours=1)
# Starts the id of a conversation about the society itself, so that both sides leave it out.
OFF_RECORD = "~"
# The fields of a `Passage`. Most are never read, and a tuple costs a tenth as much to make.
_Entry = tuple[datetime, str, str | None, str, str, Act | None, str, str, bool]


def conversation_id(opening: Content) -> str:
    return (OFF_RECORD if isinstance(opening, Observation) else "") + secrets.token_hex(12)


class Journal:
    def __init__(self, address: str) -> None:
        # Is shown each message whole, with its time, as it is noted.
        self.onlooker: Callable[[Envelope, datetime], None] | None = None
        self._address = address
        self._entries: deque[_Entry] = deque(maxlen=MAX_ENTRIES)
        self._run = secrets.token_hex(4)
        self._count = 0

    @property
    def bookmark(self) -> Bookmark:
        return Bookmark(run=self._run, count=self._count)

    def note(self, conversation: "Conversation", message: Envelope, now: datetime) -> None:
        content = message.content
        what = message.performative, type(content).__name__, gist(content, now)
        ends = message.sender, message.receiver
        self._add((now, conversation.id, conversation.cause, *ends, *what, conversation.is_over))
        if self.onlooker:
            self.onlooker(message, now)

    def note_silence(self, conversation: "Conversation", now: datetime) -> None:
        ends = conversation.peer, self._address
        self._add((now, conversation.id, conversation.cause, *ends, None, "", "", True))

    def since(self, bookmark: Bookmark | None, now: datetime) -> tuple[Passage, ...]:
        read = bookmark.count if bookmark and bookmark.run == self._run else 0
        latest = list(islice(reversed(self._entries), max(self._count - read, 0)))
        return tuple(_passage(entry) for entry in reversed(latest) if now - entry[0] <= MAX_AGE)

    def _add(self, entry: _Entry) -> None:
        self._entries.append(entry)
        self._count += 1
        if entry[0] - self._entries[0][0] > MAX_AGE:
            self._entries.popleft()


def _passage(entry: _Entry) -> Passage:
    at, conversation, cause, sender, receiver, act, kind, said, closes = entry
    return Passage(
        at=at,
        conversation=conversation,
        cause=cause,
        sender=name_of(sender),
        receiver=name_of(receiver),
        act=act,
        kind=kind,
        gist=said,
        closes=closes,
    )
