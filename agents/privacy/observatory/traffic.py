"""The agents' journals, merged: conversations, each with those that it led to."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice

from behaviours.journal import MAX_AGE
from ontology.acl import Act
from ontology.observing import Passage
from ontology.roles import Role

MAX_PASSAGES = 20_000
MAX_LATEST = 1000


@dataclass
class Conversation:
    passages: list[Passage] = field(default_factory=list)

    @property
    def opening(self) -> Passage:
        return self.passages[0]

    @property
    def is_unsubscribed(self) -> bool:
        """A subscription has no closing act: it ends well when its subscriber cancels."""
        return self.opening.act is Act.SUBSCRIBE and any(
            one.act is Act.CANCEL for one in self.passages
        )

    @property
    def is_routine(self) -> bool:
        """Leases, presses and the queries behind each page view would crowd out all else."""
        first = self.opening
        chatty = {Role.DIRECTORY, Role.NAVIGATION} & {first.sender, first.receiver}
        return first.act is Act.QUERY_REF or bool(chatty)


class Traffic:
    def __init__(self) -> None:
        self.count = 0
        self._latest: deque[Passage] = deque(maxlen=MAX_LATEST)
        self._conversations: dict[str, Conversation] = {}
        self._held = 0

    def add(self, passages: Iterable[Passage], now: datetime) -> None:
        for passage in passages:
            conversation = self._conversations.setdefault(passage.conversation, Conversation())
            if passage.act is None and conversation.passages and conversation.is_unsubscribed:
                continue  # no answer is missing
            conversation.passages.append(passage)
            self._held += 1
            if passage.act:
                self._latest.append(passage)
                self.count += 1
        while self._conversations:
            id_, oldest = next(iter(self._conversations.items()))
            if self._held <= MAX_PASSAGES and now - oldest.opening.at <= MAX_AGE:
                break
            self._held -= len(self._conversations.pop(id_).passages)

    def after(self, count: int) -> list[Passage]:
        """The messages that were learned of since `count` was read."""
        fresh = islice(reversed(self._latest), max(self.count - count, 0))
        return sorted(fresh, key=lambda passage: passage.at)

    def links(self, now: datetime) -> Counter[tuple[str, str]]:
        return Counter(
            (one.sender, one.receiver) for one in self._latest if now - one.at <= MAX_AGE
        )

    def families(self, now: datetime) -> list[list[Conversation]]:
        """Newest first. Each starts with the conversation that caused the others."""
        roots = []
        effects = defaultdict(list)
        for conversation in self._conversations.values():
            if (cause := conversation.opening.cause) in self._conversations:
                effects[cause].append(conversation)
            elif now - conversation.opening.at <= MAX_AGE:
                roots.append(conversation)
        families = [[root] for root in sorted(roots, key=lambda root: root.opening.at)]
        for family in families:
            for conversation in family:  # which grows as it is walked
                family += effects.pop(conversation.opening.conversation, ())
        return families[::-1]
