"""Cuts an XML stream into stanzas, within limits (RFC 6120, sections 4 and 11)."""

from collections import deque
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from agents.runtime.xmltext import attribute, escape

CLIENT = "jabber:client"
STREAMS = "http://etherx.jabber.org/streams"
XML = "http://www.w3.org/XML/1998/namespace"
MAX_STANZA_BYTES = 256 * 1024
MAX_DEPTH = 32


class StreamError(Exception):
    """Ends the stream. Its argument is the condition to name."""


class StreamParser:
    """Yields the stream's header as an empty element, then each stanza, then None at its end."""

    def __init__(self) -> None:
        self.ready: deque[Element | None] = deque()
        self._depth = 0
        self._fed = 0
        self._stanza_start = 0
        self._builder = TreeBuilder()
        self._expat = parser = expat.ParserCreate("utf-8", "}")
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.StartDoctypeDeclHandler = _restricted
        parser.ProcessingInstructionHandler = parser.CommentHandler = _restricted
        if hasattr(parser, "SetReparseDeferralEnabled"):  # expat 2.6 would sit on a whole stanza
            parser.SetReparseDeferralEnabled(False)

    def feed(self, data: bytes) -> None:
        self._fed += len(data)
        try:
            self._expat.Parse(data, False)
        except expat.ExpatError:
            raise StreamError("not-well-formed") from None
        self._check_size(self._fed)

    def _check_size(self, position: int) -> None:
        if position - self._stanza_start > MAX_STANZA_BYTES:
            raise StreamError("policy-violation")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise StreamError("policy-violation")
        attributes = {_clark(key): value for key, value in attributes.items()}
        if self._depth == 1:
            self.ready.append(Element(_clark(name), attributes))
        else:
            self._builder.start(_clark(name), attributes)

    def _text(self, text: str) -> None:
        if self._depth > 1:
            self._builder.data(text)
        else:
            self._stanza_start = self._expat.CurrentByteIndex  # keep-alive spaces add up

    def _end(self, name: str) -> None:
        self._depth -= 1
        if self._depth == 0:
            self.ready.append(None)
            return
        element = self._builder.end(_clark(name))
        if self._depth == 1:
            self._check_size(self._expat.CurrentByteIndex)
            self.ready.append(element)
            self._builder = TreeBuilder()
            self._stanza_start = self._expat.CurrentByteIndex


def serialise(element: Element, inherited: str = CLIENT) -> str:
    namespace, name = _split(element.tag)
    head = name if namespace == inherited else f"{name} xmlns={attribute(namespace)}"
    for number, (key, value) in enumerate(element.items()):
        if key[0] == "{":
            space, local = _split(key)
            prefixed = f"xmlns:n{number}={attribute(space)} n{number}:{local}"
            key = f"xml:{local}" if space == XML else prefixed
        head += f" {key}={attribute(value)}"
    inner = escape(element.text or "") + "".join(
        [serialise(child, namespace) + escape(child.tail or "") for child in element]
    )
    return f"<{head}>{inner}</{name}>" if inner else f"<{head}/>"


def _clark(name: str) -> str:
    return "{" + name if "}" in name else name


def _split(tag: str) -> tuple[str, str]:
    namespace, _, name = tag.rpartition("}")
    if namespace == "{" + XML and name not in ("lang", "space", "base", "id"):
        raise StreamError("invalid-namespace")  # it could not be written back
    return namespace[1:], name


def _restricted(*_: object) -> None:
    raise StreamError("restricted-xml")
