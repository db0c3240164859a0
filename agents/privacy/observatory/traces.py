"""A conversation and those that it led to, as a sequence diagram and a table of bids."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from agents.privacy.observatory.traffic import Conversation
from ontology.acl import Act
from ontology.observing import Passage

Family = Sequence[Conversation]
Outcome = Literal["open", "done", "refused", "failed"]
SHOPS = "shops"
SHORT_ID = 8
_SETBACKS = (None, Act.FAILURE, Act.NOT_UNDERSTOOD)


@dataclass(frozen=True)
class Summary:
    id: str
    kind: str
    initiator: str
    participants: list[str]
    started: datetime
    ms: float
    messages: int
    bids: int
    awards: int
    failures: int
    outcome: Outcome


@dataclass(frozen=True)
class Step:
    """One arrow. With the shops folded into one, it stands for all that said the same."""

    sender: str
    receiver: str
    passages: list[Passage]


@dataclass
class Tender:
    """One bidder's part in a contract net. Times count from the start of the diagram."""

    bidder: str
    called_ms: float
    ended_ms: float
    bid: str | None = None
    awarded_ms: float | None = None
    outcome: str = "waiting"
    detail: str = ""


def elapsed_ms(family: Family, passage: Passage) -> float:
    return round((passage.at - family[0].opening.at).total_seconds() * 1000, 1)


def summary(family: Family) -> Summary:
    opening = family[0].opening
    passages = [passage for conversation in family for passage in conversation.passages]
    acts = [passage.act for passage in passages]
    return Summary(
        id=opening.conversation[:SHORT_ID],
        kind=opening.kind,
        initiator=opening.sender,
        participants=sorted(_peers(family[0])),
        started=opening.at,
        ms=elapsed_ms(family, max(passages, key=lambda passage: passage.at)),
        messages=len(acts) - acts.count(None),
        bids=acts.count(Act.PROPOSE),
        awards=acts.count(Act.ACCEPT_PROPOSAL),
        failures=sum(map(acts.count, _SETBACKS)),
        outcome=_outcome(family[0]),
    )


def involves(family: Family, agent: str) -> bool:
    return any(agent in (one.sender, one.receiver) for each in family for one in each.passages)


def steps(family: Family, most_shops: int) -> list[Step]:
    """In order of time. More bidders than `most_shops` share one lifeline."""
    bidders = {tender.bidder for tender in tenders(family)}
    lifeline = dict.fromkeys(bidders, SHOPS) if len(bidders) > most_shops else {}
    arrows: dict[object, Step] = {}
    for conversation in family:
        rounds: defaultdict[str, int] = defaultdict(int)
        for one in conversation.passages:
            rounds[one.receiver] += one.act is Act.CFP
            ends = lifeline.get(one.sender, one.sender), lifeline.get(one.receiver, one.receiver)
            round_ = rounds[one.sender] + rounds[one.receiver]
            key = (one.conversation, round_, one.act) if SHOPS in ends else id(one)
            arrows.setdefault(key, Step(*ends, [])).passages.append(one)
    return sorted(arrows.values(), key=lambda step: step.passages[0].at)


def tenders(family: Family) -> list[Tender]:
    found: dict[tuple[str, str], Tender] = {}
    for conversation in family:
        if conversation.opening.act is not Act.CFP:
            continue
        for one in conversation.passages:
            bidder = one.receiver if one.sender == conversation.opening.sender else one.sender
            ms = elapsed_ms(family, one)
            _advance(found.setdefault((one.conversation, bidder), Tender(bidder, ms, ms)), one, ms)
    return sorted(found.values(), key=lambda tender: tender.outcome != "failed")


def _advance(tender: Tender, passage: Passage, ms: float) -> None:
    tender.ended_ms = ms
    match passage.act:
        case Act.PROPOSE:
            tender.bid = passage.gist
        case Act.ACCEPT_PROPOSAL:
            tender.awarded_ms, tender.outcome = ms, "working"
        case Act.INFORM:
            tender.outcome, tender.detail = "delivered", passage.gist
        case Act.REFUSE:
            tender.outcome, tender.detail = "refused", passage.gist
        case Act.REJECT_PROPOSAL:
            tender.outcome, tender.detail = "rejected", passage.gist
        case act if act in _SETBACKS:
            tender.outcome, tender.detail = "failed", passage.gist or "no answer"


def _peers(conversation: Conversation) -> set[str]:
    ends = {name for one in conversation.passages for name in (one.sender, one.receiver)}
    return ends - {conversation.opening.sender}


def _outcome(conversation: Conversation) -> Outcome:
    if conversation.is_unsubscribed:
        return "done"
    closing = [one.act for one in conversation.passages if one.closes]
    if len(closing) < len(_peers(conversation)):
        return "open"
    if Act.INFORM in closing:
        return "done"
    return "failed" if any(act in _SETBACKS for act in closing) else "refused"
