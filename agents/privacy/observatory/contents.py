"""The contents that the owner may reveal. They never leave the agent that sent or received them."""

from collections import deque
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from behaviours.clock import Cancel
from behaviours.switchboard import Switchboard
from ontology.acl import Act, Envelope
from ontology.observing import Passage
from ontology.progress import FollowSearch

LINGER = timedelta(minutes=2)
MAX_KEPT = 100


class OwnContents:
    """Holds a conversation only if it opened in one of the owner's personae, during a look."""

    def __init__(self, board: Switchboard) -> None:
        self._board = board
        self._personae: Collection[str] = ()
        self._kept: deque[tuple[datetime, Envelope]] = deque(maxlen=MAX_KEPT)
        self._cancel: Cancel = lambda: None

    def keep_for(self, personae: Collection[str]) -> None:
        self._personae = personae
        self._board.journal.onlooker = self._see
        self._cancel()
        self._cancel = self._board.clock.call_at(self._board.clock.now() + LINGER, self._forget)

    def of(self, passage: Passage) -> dict[str, Any] | None:
        wanted: tuple[str, Act | None, datetime] = passage.conversation, passage.act, passage.at
        for at, message in self._kept:
            if (message.conversation_id, message.performative, at) == wanted:
                return message.content.model_dump(
                    mode="json", exclude={"persona"}, exclude_defaults=True
                )
        return None

    def _see(self, message: Envelope, at: datetime) -> None:
        content = message.content
        subject = content.search if isinstance(content, FollowSearch) else content
        if (persona := getattr(subject, "persona", None)) is not None:
            own = persona in self._personae
        else:
            own = any(kept.conversation_id == message.conversation_id for _, kept in self._kept)
        if own:
            self._kept.append((at, message))

    def _forget(self) -> None:
        self._board.journal.onlooker = None
        self._kept.clear()
