"""The envelope on the wire: a readable body, the standard thread and one namespaced element.

    <message to="learning@localhost" type="chat" id="5f3a.1">
      <body>request Search</body>
      <thread>5f3a</thread>
      <acl xmlns="urn:shopfolk:acl:1" performative="request" protocol="fipa-request"
           language="json" ontology="shopfolk" type="Search" reply-by="...">{...}</acl>
    </message>

The stanza's id is `reply-with`. Long content goes in several stanzas marked `page="2/3"`.
An opening that names a persona also has a `signature`, in hex.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from xml.etree.ElementTree import Element, ParseError, fromstring

from pydantic import ValidationError

from agents.runtime.xmltext import attribute, text
from behaviours.errors import Failed
from ontology.acl import Act, Envelope, Proof
from ontology.content import CONTENTS, Content, Done, complaint

NAMESPACE = "urn:shopfolk:acl:1"
ACL = f"{{{NAMESPACE}}}acl"
PAGE_BYTES = 64_000
MAX_PAGES = 250
# Escaped as JSON rather than as XML, so that a page may end anywhere.
_ESCAPES = [(sign.encode(), b"\\u%04x" % ord(sign)) for sign in "&<>"]
_NON_CHARACTERS = [(sign.encode(), b"\\u%04x" % ord(sign)) for sign in "\ufffe\uffff"]


class Malformed(Exception):
    def __init__(self, why: str, heading: Envelope) -> None:
        super().__init__(why)
        self.heading = heading  # as much as could be read, to address the answer with


def encode(envelope: Envelope) -> bytes:
    kind = type(envelope.content)
    optional = {
        "in-reply-to": envelope.in_reply_to,
        "reply-by": envelope.reply_by and envelope.reply_by.isoformat(),
        "reply-to": envelope.reply_to,
        "signature": envelope.proof and " ".join(map(bytes.hex, envelope.proof.signatures)),
    }
    head = (
        f'<message to={attribute(envelope.receiver)} type="chat"'
        f" id={attribute(envelope.reply_with)}>"
        f"<body>{envelope.performative} {kind.__name__}</body>"
        f"<thread>{text(envelope.conversation_id)}</thread>"
        f'<acl xmlns="{NAMESPACE}" performative="{envelope.performative}"'
        f' protocol={attribute(envelope.protocol)} language="json"'
        f' ontology="{kind.ontology}" type="{kind.__name__}"'
        + "".join([f" {name}={attribute(value)}" for name, value in optional.items() if value])
    ).encode()
    payload = payload_of(envelope)
    if len(payload) <= PAGE_BYTES:
        return b"%s>%s</acl></message>" % (head, payload)
    pages = list(_pages(payload))
    if len(pages) > MAX_PAGES:
        raise Failed(
            "too-large", f"a message may hold {MAX_PAGES * PAGE_BYTES // 10**6} MB at most"
        )
    return b"".join(
        b'%s page="%d/%d">%s</acl></message>' % (head, number, len(pages), page)
        for number, page in enumerate(pages, 1)
    )


def payload_of(envelope: Envelope) -> bytes:
    content, proof = envelope.content, envelope.proof
    payload = proof.payload if proof else content.model_dump_json(exclude_defaults=True).encode()
    for sign, escaped in _ESCAPES + (_NON_CHARACTERS if b"\xef" in payload else []):
        payload = payload.replace(sign, escaped)
    return payload


def _pages(payload: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(payload):
        end = start + PAGE_BYTES
        while end < len(payload) and payload[end] & 0xC0 == 0x80:  # inside a UTF-8 character
            end -= 1
        yield payload[start:end]
        start = end


class Decoder:
    """Reads one agent's incoming stanzas. XMPP keeps a sender's pages in order."""

    def __init__(self, receiver: str) -> None:
        self._receiver = receiver
        self._partial: dict[str, list[str]] = {}

    def decode(self, stanza: Element, sender: str) -> Envelope | None:
        """The envelope, or None while pages of it are still to come."""
        acl = stanza.find(ACL)
        parameters = {} if acl is None else acl.attrib
        act = _ACTS.get(parameters.get("performative", ""))
        heading = Envelope(
            performative=act or Act.REQUEST,
            sender=sender,
            receiver=self._receiver,
            content=BLANK.content,
            protocol=parameters.get("protocol", ""),
            conversation_id=stanza.findtext("{jabber:client}thread") or "",
            reply_with=stanza.get("id", ""),
            in_reply_to=parameters.get("in-reply-to"),
        )
        try:
            if acl is None or act is None:
                raise ValueError("the message has no known performative")
            if not heading.conversation_id or not heading.reply_with:
                raise ValueError("the message needs a thread and an id")
            payload = self._whole(acl, stanza.get("from", sender))
            if payload is None:
                return None
            return replace(
                heading,
                content=_content(parameters, payload),
                reply_by=_instant(parameters.get("reply-by")),
                reply_to=parameters.get("reply-to"),
                proof=_proof(parameters.get("signature"), payload),
            )
        except ValidationError as error:
            raise Malformed(complaint(error), heading) from None
        except ValueError as error:
            raise Malformed(str(error), heading) from None

    def _whole(self, acl: Element, origin: str) -> str | None:
        pages = self._partial.pop(origin, [])
        if (page := acl.get("page")) is None:
            return acl.text or ""
        number, total = map(int, page.split("/"))
        pages = [] if number == 1 else pages
        if not len(pages) + 1 == number <= total <= MAX_PAGES:
            raise ValueError(f"pages must come in order, {MAX_PAGES} at most")
        pages.append(acl.text or "")
        if number == total:
            return "".join(pages)
        self._partial[origin] = pages
        return None


def decode(written: bytes, sender: str) -> Envelope:
    """One whole message, as `encode` wrote it, that came by another way than the server."""
    envelope, stanzas = None, Element("stream")
    if written.count(b"<") <= 8 * MAX_PAGES:
        with suppress(ParseError):
            stanzas = fromstring(b'<stream xmlns="jabber:client">%s</stream>' % written)
    decoder = Decoder(stanzas[0].get("to", "") if len(stanzas) else "")
    for stanza in stanzas:
        envelope = decoder.decode(stanza, sender)
    if envelope is None:
        raise Malformed("that is not a whole message", BLANK)
    return envelope


# For a message whose heading is not known, or does not matter.
BLANK = Envelope(
    performative=Act.INFORM,
    sender="",
    receiver="",
    content=Done(),
    protocol="",
    conversation_id="-",
    reply_with="-",
)
_ACTS = {act.value: act for act in Act}


def _content(parameters: dict[str, str], payload: str) -> Content:
    if parameters.get("language") != "json":
        raise ValueError("the language must be json")
    kind = CONTENTS.get((parameters.get("ontology", ""), parameters.get("type", "")))
    if kind is None:
        raise ValueError("the ontology has no such type of content")
    return kind.model_validate_json(payload)


def _proof(signatures: str | None, payload: str) -> Proof | None:
    if signatures is None:
        return None
    return Proof(payload.encode(), tuple(map(bytes.fromhex, signatures.split())))


def _instant(written: str | None) -> datetime | None:
    if written is None:
        return None
    instant = datetime.fromisoformat(written)
    if instant.tzinfo is None or not 2000 <= instant.year < 9000:
        raise ValueError("reply-by must be a point in time, with its zone")
    return instant
