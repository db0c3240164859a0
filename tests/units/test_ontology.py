from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.runtime.stanzas import PAGE_BYTES, Decoder, encode
from agents.society.xmpp.stream import StreamParser
from ontology.acl import Act, Envelope
from ontology.content import one_line
from ontology.offers import Offer
from ontology.protocols import CONTRACT_NET, INITIATORS_ACTS, PROTOCOLS, REQUEST, SUBSCRIBE
from ontology.roles import Role, role_of
from ontology.sourcing import Findings, Wish
from tests.units.test_stream import HEADER

NOW = datetime(2027, 1, 1, tzinfo=UTC)
ANY_TEXT = st.text(st.characters())


def is_legal(protocol, acts):
    acts = list(map(Act, acts.split()))
    steps = zip([None, *acts], acts, strict=False)
    return all(protocol.allows(a, b, by_initiator=b in INITIATORS_ACTS) for a, b in steps)


@pytest.mark.parametrize(
    ("protocol", "acts", "legal"),
    [
        (REQUEST, "request agree inform", True),
        (REQUEST, "request failure", True),
        (REQUEST, "request agree refuse", False),
        (REQUEST, "request refuse inform", False),
        (REQUEST, "request not-understood not-understood", False),
        (CONTRACT_NET, "cfp propose cfp propose accept-proposal inform", True),
        (CONTRACT_NET, "cfp propose inform", False),
        (CONTRACT_NET, "cfp propose reject-proposal inform", False),
        (CONTRACT_NET, "cfp refuse cfp", False),
        (SUBSCRIBE, "subscribe agree inform inform cancel inform", True),
        (SUBSCRIBE, "subscribe inform refuse", False),
    ],
)
def test_the_tables_follow_fipa(protocol, acts, legal):
    assert is_legal(protocol, acts) == legal


@given(
    st.sampled_from(list(PROTOCOLS.values())),
    st.none() | st.sampled_from(Act),
    st.sampled_from(Act),
)
def test_no_side_may_make_the_other_sides_move(protocol, last, act):
    both = all(protocol.allows(last, act, by_initiator=side) for side in (True, False))
    assert not both or act is Act.NOT_UNDERSTOOD


@given(ANY_TEXT, st.sampled_from([1, 3000]))
def test_an_envelope_survives_the_wire(title, count):
    offer = Offer(title=title, url="https://shop.example/?a=1&b=<2>", price="1E+3")
    envelope = Envelope(
        performative=Act.INFORM,
        sender="a@x",
        receiver="b@x",
        content=Findings(offers=(offer,) * count, fetched_at=NOW),
        protocol="fipa-request",
        conversation_id="<c>",
        reply_with='"1"',
        in_reply_to="0",
        reply_by=NOW,
        reply_to="c@x",
    )
    parser, decoder = StreamParser(), Decoder("b@x")
    parser.feed(HEADER + encode(envelope))
    _, *stanzas = parser.ready
    assert all(len(stanza[2].text.encode()) <= PAGE_BYTES for stanza in stanzas)
    assert [decoder.decode(s, "a@x") for s in stanzas] == [None] * (len(stanzas) - 1) + [envelope]


@given(ANY_TEXT)
def test_text_is_one_clean_line(text):
    line = one_line(text)
    assert len(line.splitlines()) <= 1
    assert one_line(line) == line == line.encode().decode()


def test_a_role_holds_only_in_the_societys_own_domain():
    addresses = ["vendor-a@x", "privacy@x", "privacy@y", "privacy-a@x", "owner@x", "x"]
    assert [role_of(address, "x") for address in addresses] == [Role.VENDOR, Role.PRIVACY] + [
        None
    ] * 4


@pytest.mark.parametrize(
    ("filters", "admitted"),
    [
        ({"without": ("DECAF",)}, False),
        ({"without": ("caf",)}, True),
        ({"below": "10"}, True),
        ({"below": "9.99"}, False),
        ({"below": "5", "currency": "EUR"}, True),
    ],
)
def test_a_wish_filters_offers(filters, admitted):
    offer = Offer(title="Decaffeinated beans", url="http://x/", price="10", currency="USD")
    assert Wish(words="beans", **filters).admits(offer) == admitted
