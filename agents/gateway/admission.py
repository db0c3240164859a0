"""What the gateway passes on for a door whose user nobody knows."""

from behaviours.errors import Refused
from behaviours.signing import personae_in
from ontology.acl import Envelope
from ontology.protocols import QUERY, REQUEST, SUBSCRIBE
from ontology.roles import DOORS, role_of

MAX_HEADING = 2000  # a stanza past the server's limit would cost the gateway its connection
_PROTOCOLS = {protocol.name: protocol for protocol in (REQUEST, QUERY, SUBSCRIBE)}


def check(opening: Envelope, gateway: str, *, administration: bool) -> None:
    """Signatures are left to the receiver, which checks them for every door."""
    protocol = _PROTOCOLS.get(opening.protocol)
    if protocol is None or opening.performative not in protocol.openings:
        raise Refused("invalid", "the gateway passes on requests, queries and subscriptions only")
    signatures = opening.proof.signatures if opening.proof else ()
    heading = opening.receiver, opening.conversation_id, opening.reply_with, *signatures
    if (
        opening.reply_to
        or opening.in_reply_to
        or sum(len(part) + 1 for part in heading) > MAX_HEADING
    ):
        raise Refused("invalid", "the heading is too long, or is not that of a door's opening")
    if role_of(opening.receiver, gateway.partition("@")[2]) in (None, *DOORS):
        raise Refused("unauthorised", "the gateway passes messages to the society's agents only")
    if not (administration or opening.content.public or personae_in(opening.content)):
        raise Refused(
            "unauthorised",
            "only the society's owner may do that, unless it sets [gateway] administration",
        )
