"""The FIPA ACL envelope (SC00061) and its communicative acts (SC00037)."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from ontology.content import Content


class Act(StrEnum):
    INFORM = "inform"
    CONFIRM = "confirm"
    DISCONFIRM = "disconfirm"
    INFORM_IF = "inform-if"
    INFORM_REF = "inform-ref"
    QUERY_IF = "query-if"
    QUERY_REF = "query-ref"
    SUBSCRIBE = "subscribe"
    REQUEST = "request"
    REQUEST_WHEN = "request-when"
    REQUEST_WHENEVER = "request-whenever"
    AGREE = "agree"
    REFUSE = "refuse"
    CANCEL = "cancel"
    CFP = "cfp"
    PROPOSE = "propose"
    ACCEPT_PROPOSAL = "accept-proposal"
    REJECT_PROPOSAL = "reject-proposal"
    FAILURE = "failure"
    NOT_UNDERSTOOD = "not-understood"
    PROXY = "proxy"
    PROPAGATE = "propagate"


@dataclass(frozen=True, slots=True)
class Proof:
    """Signatures, with the content in the very bytes that were signed."""

    payload: bytes
    signatures: tuple[bytes, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Envelope:
    """One message. Its language is JSON in UTF-8, and its ontology is that of its content."""

    performative: Act
    sender: str
    receiver: str
    content: Content
    protocol: str
    conversation_id: str
    reply_with: str
    in_reply_to: str | None = None
    reply_by: datetime | None = None
    reply_to: str | None = None
    proof: Proof | None = None

    @property
    def return_address(self) -> str:
        return self.reply_to or self.sender
