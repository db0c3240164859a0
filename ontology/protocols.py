"""The interaction protocols, as tables of legal replies."""

from collections.abc import Mapping
from dataclasses import dataclass

from ontology.acl import Act

# Every other act is a participant's.
INITIATORS_ACTS = frozenset(
    {
        Act.REQUEST,
        Act.QUERY_IF,
        Act.QUERY_REF,
        Act.SUBSCRIBE,
        Act.CFP,
        Act.ACCEPT_PROPOSAL,
        Act.REJECT_PROPOSAL,
        Act.CANCEL,
    }
)


@dataclass(frozen=True)
class Protocol:
    """An act that has no row in `replies` ends the conversation with that participant."""

    name: str
    openings: set[Act]
    replies: Mapping[Act, set[Act]]

    def is_over(self, last: Act | None) -> bool:
        return last is not None and last not in self.replies

    def allows(self, last: Act | None, act: Act, *, by_initiator: bool) -> bool:
        if self.is_over(last):
            return False
        if last is not None and act is Act.NOT_UNDERSTOOD:
            return True
        if by_initiator != (act in INITIATORS_ACTS):
            return False
        if last is None:
            return act in self.openings
        return act in self.replies[last] or (act is Act.CANCEL and last is not Act.CANCEL)


_RESULT = {Act.INFORM, Act.FAILURE}
_ANSWER = {Act.REFUSE, Act.AGREE} | _RESULT
_VERDICT = {Act.ACCEPT_PROPOSAL, Act.REJECT_PROPOSAL}

REQUEST = Protocol(
    "fipa-request",
    openings={Act.REQUEST},
    replies={Act.REQUEST: _ANSWER, Act.AGREE: _RESULT, Act.CANCEL: _RESULT},
)
QUERY = Protocol(
    "fipa-query",
    openings={Act.QUERY_IF, Act.QUERY_REF},
    replies={
        Act.QUERY_IF: _ANSWER,
        Act.QUERY_REF: _ANSWER,
        Act.AGREE: _RESULT,
        Act.CANCEL: _RESULT,
    },
)
CONTRACT_NET = Protocol(
    "fipa-iterated-contract-net",
    openings={Act.CFP},
    replies={
        Act.CFP: {Act.PROPOSE, Act.REFUSE, Act.FAILURE},
        Act.PROPOSE: _VERDICT | {Act.CFP},
        Act.ACCEPT_PROPOSAL: _RESULT,
        Act.CANCEL: _RESULT,
    },
)
SUBSCRIBE = Protocol(
    "fipa-subscribe",
    openings={Act.SUBSCRIBE},
    replies={Act.SUBSCRIBE: _ANSWER, Act.AGREE: _RESULT, Act.INFORM: _RESULT, Act.CANCEL: _RESULT},
)

PROTOCOLS = {protocol.name: protocol for protocol in (REQUEST, QUERY, CONTRACT_NET, SUBSCRIBE)}
