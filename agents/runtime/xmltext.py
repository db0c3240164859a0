"""Writes text into stanzas. slixmpp escapes character by character, which dominates its cost."""

import re

UNAVAILABLE = (
    '<error type="cancel">'
    '<service-unavailable xmlns="urn:ietf:params:xml:ns:xmpp-stanzas"/></error>'
)
# One of these in a stanza would close the whole connection.
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def escape(text: str) -> str:
    """For text that is known to hold only characters that XML allows."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def text(raw: str) -> str:
    return escape(_ILLEGAL.sub("\ufffd", raw))


def attribute(raw: str) -> str:
    """The value, with its quotes."""
    return '"' + text(raw).replace('"', "&quot;") + '"'
