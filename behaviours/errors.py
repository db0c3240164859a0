"""The ways in which a conversation ends without a result."""

from datetime import datetime

from ontology.acl import Act, Envelope
from ontology.content import Reason


class Setback(Exception):
    """Raised by a handler, it is sent as its act; received, it is raised at the initiator."""

    act = Act.FAILURE

    def __init__(self, code: str, text: str, retry_at: datetime | None = None) -> None:
        self.reason = Reason(code=code, text=text, retry_at=retry_at)
        super().__init__(self.reason.text)


class Refused(Setback):
    """I will not."""

    act = Act.REFUSE


class Failed(Setback):
    """I tried."""


class NotUnderstood(Setback):
    act = Act.NOT_UNDERSTOOD


class NoAnswer(Setback):
    """Silence past the deadline."""


def setback(envelope: Envelope) -> Setback:
    """The error that a message stands for, when it is not the reply that was hoped for."""
    reason = envelope.content
    if not isinstance(reason, Reason):
        return NotUnderstood("unexpected-content", f"did not expect {type(reason).__name__}")
    kinds: dict[Act, type[Setback]] = {Act.REFUSE: Refused, Act.NOT_UNDERSTOOD: NotUnderstood}
    return kinds.get(envelope.performative, Failed)(reason.code, reason.text, reason.retry_at)
