from xml.etree.ElementTree import Element, canonicalize, tostring

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.society.xmpp.stream import MAX_STANZA_BYTES, StreamError, StreamParser, serialise

HEADER = b"<s:stream xmlns='jabber:client' xmlns:s='http://etherx.jabber.org/streams'>"
TEXT = st.text(st.characters(exclude_categories=("Cc", "Cs", "Cn")), max_size=12)
NAMES = st.sampled_from(["{jabber:client}body", "{urn:a}x", "{urn:'b\"&}y", "plain"])
KEYS = st.sampled_from(["id", "{urn:a}k", "{http://www.w3.org/XML/1998/namespace}lang"])


@st.composite
def elements(draw, depth=3):
    element = Element(draw(NAMES), draw(st.dictionaries(KEYS, TEXT)))
    element.text = draw(TEXT)
    for child in draw(st.lists(elements(depth - 1), max_size=2 if depth else 0)):
        child.tail = draw(TEXT)
        element.append(child)
    return element


def shape(element):
    return canonicalize(tostring(element), rewrite_prefixes=True)


@given(st.lists(elements(), max_size=3), st.integers(1, 50))
def test_stanzas_survive_however_the_stream_is_cut(stanzas, size):
    stream = HEADER + " ".join(map(serialise, stanzas)).encode() + b"</s:stream>"
    parser = StreamParser()
    for start in range(0, len(stream), size):
        parser.feed(stream[start : start + size])
    _, *parsed, end = parser.ready
    assert (list(map(shape, parsed)), end) == (list(map(shape, stanzas)), None)


@pytest.mark.parametrize(
    ("stream", "condition"),
    [
        (b"<!DOCTYPE s [<!ENTITY a 'b'>]>" + HEADER, "restricted-xml"),
        (HEADER + b"<a>&b;</a>", "not-well-formed"),
        (HEADER + b"<a>\x01</a>", "not-well-formed"),
        (HEADER + b"<a>" * 40, "policy-violation"),
        (HEADER + b"<a>" + b"x" * MAX_STANZA_BYTES + b"</a>", "policy-violation"),
        (HEADER + b"<a b='" + b"x" * MAX_STANZA_BYTES, "policy-violation"),
    ],
    ids=["doctype", "entity", "control", "deep", "long text", "long tag"],
)
def test_what_xmpp_forbids_ends_the_stream(stream, condition):
    with pytest.raises(StreamError, match=condition):
        StreamParser().feed(stream)


def test_the_size_limit_is_per_stanza():
    parser = StreamParser()
    parser.feed(HEADER + (b"<a>" + b"x" * 60_000 + b"</a>") * 20)
    assert len(parser.ready) == 21
