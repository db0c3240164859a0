"""What an agent tells the owner's door about itself. None of it is a query or a persona."""

from datetime import datetime
from typing import ClassVar

from pydantic import AwareDatetime

from ontology.acl import Act
from ontology.content import Content, Reason, Text, Value
from ontology.management import Entries
from ontology.product_pages import PageBid
from ontology.shopping import Results
from ontology.sourcing import Bid, Findings


class Observation(Content):
    """A conversation that opens with one of these is neither recorded nor counted."""

    ontology: ClassVar[str] = "shopfolk-observation"


class Passage(Value):
    """A message without its content, as timed by the agent that opened the conversation."""

    at: AwareDatetime
    conversation: Text
    # The conversation that the initiator was serving when it opened this one.
    cause: Text | None = None
    sender: Text
    receiver: Text
    # None where the initiator stopped waiting for a message.
    act: Act | None
    kind: Text
    gist: Text = ""
    closes: bool = False


class Activity(Value):
    name: Text
    state: Text
    runs: int
    crashes: int


class Vitals(Value):
    job: Text
    presence: Text
    troubled: bool
    started: AwareDatetime
    facts: dict[Text, Text]
    behaviours: tuple[Activity, ...]
    # Open conversations, other than subscriptions: those that it must answer, and its own.
    queue: int
    awaiting: int
    received: int
    sent: dict[Act, int]
    last_crash: Text | None

    @property
    def crashes(self) -> int:
        return sum(behaviour.crashes for behaviour in self.behaviours)

    @property
    def failures(self) -> int:
        return self.sent.get(Act.FAILURE, 0) + self.sent.get(Act.NOT_UNDERSTOOD, 0)


class Bookmark(Value):
    """A place in an agent's journal. It is void once the agent has restarted."""

    run: Text
    count: int


class Inspect(Observation):
    after: Bookmark | None = None


class Report(Observation):
    vitals: Vitals
    passages: tuple[Passage, ...]
    bookmark: Bookmark
    # The agents that this one can vouch for.
    members: tuple[Text, ...] = ()


def gist(content: Content, now: datetime) -> str:
    """The little that may be said of anybody's message: a code, a count or a bid's terms."""
    match content:
        case Reason():
            return content.code
        case Bid(source="cached"):
            return f"cached, {content.age.total_seconds():.0f} s old"
        case Bid():
            wait = max((content.ready_by - now).total_seconds(), 0)
            requests = _counted(content.requests, "request")
            return f"live in {wait:.1f} s, {requests}, {content.success:.0%} success"
        case PageBid():
            return f"room for {_counted(content.pages, 'page')}"
        case Findings():
            return _counted(len(content.offers), "offer")
        case Results():
            return _counted(len(content.hits), "hit")
        case Entries():
            return _counted(len(content.entries), "agent")
    return ""


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
