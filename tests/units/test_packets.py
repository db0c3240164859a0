import random
import zlib
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.gateway import admission
from agents.runtime import stanzas
from agents.runtime.mix import packets
from agents.runtime.mix.cells import Cell, Line, Parcel
from agents.runtime.mix.keys import card
from agents.runtime.mix.packets import BadPacket, Hop, cargo_of, new_alias, peel, wrap
from agents.society.errors import CannotStart
from agents.society.settings import settings_from
from behaviours.errors import Refused
from ontology.acl import Act
from ontology.comparing import FetchRates, ShowRates

new_private = X25519PrivateKey.generate
NOW = datetime(2027, 1, 1, tzinfo=UTC)
KEYS = {f"n{number}@x": new_private() for number in range(6)}
PATH = [Hop(address, key.public_key()) for address, key in KEYS.items()]


def journey(packet):
    hops = [packet]
    while hops[-1].to in KEYS:
        hops.append(peel(hops[-1].data, KEYS[hops[-1].to]).packet)
    return hops


def pieces(data):
    return {data[at : at + 8] for at in range(len(data) - 7)}


@settings(max_examples=15, deadline=None)
@given(st.binary(), st.integers(1, packets.MAX_RELAYS))
def test_a_packet_keeps_its_size_and_nothing_else_on_the_way(cargo, relays):
    alias, claim = new_alias(PATH[:relays], "door@x/agent", NOW)
    out, back = journey(wrap(PATH[: relays + 1], cargo, NOW)), journey(alias.carry(cargo))
    padded = cargo.ljust(packets.CARGO_BYTES, b"\0")
    assert cargo_of(out[-1].data) == claim.open(back[-1].data) == padded
    assert (back[-1].to, back[-1].data.startswith(claim.header)) == ("door@x/agent", True)
    assert {len(hop.data) for hop in out + back} == {packets.PACKET_BYTES}
    for hops in (out[:-1], back):
        seen = [pieces(hop.data) for hop in hops]
        assert len(set().union(*seen)) == sum(map(len, seen))


@settings(max_examples=50, deadline=None)
@given(st.integers(0, packets.HEADER_BYTES - 1) | st.integers(0, packets.PACKET_BYTES - 1))
def test_a_changed_bit_stops_at_the_next_hop_or_garbles_the_whole_body(at):
    packet = wrap(PATH[:3], b"", NOW)
    data = bytearray(packet.data)
    data[at] ^= 1
    if at < packets.HEADER_BYTES:
        with pytest.raises(BadPacket):
            peel(bytes(data), KEYS[packet.to])
    else:
        arrived = journey(replace(packet, data=bytes(data)))[-1].data
        assert bytes(8) not in arrived
        with pytest.raises(BadPacket):
            cargo_of(arrived)


@settings(max_examples=25, deadline=None)
@given(st.lists(st.integers(0, 60_000), max_size=4), st.integers())
def test_parcels_survive_any_order_of_their_cells(sizes, seed):
    chance, sender, receiver = random.Random(seed), Line(bytes(16)), Line(bytes(16))
    aliases = (new_alias(PATH[:2], "door@x", NOW)[0],) * 14
    parcels = [Parcel(chance.randbytes(size), aliases[: size % 15]) for size in sizes]
    cells = [bytes(cell) for parcel in parcels for cell in sender.cut(parcel)]
    chance.shuffle(cells)
    assert all(len(cell) <= packets.CARGO_BYTES for cell in cells)
    assert [one for cell in cells for one in receiver.join(Cell.read(cell + b"\0"))] == parcels


@pytest.mark.parametrize(
    "data", [b"", b"\3short", b"\0" + zlib.compress(bytes(20_000_000))], ids=len
)
def test_a_damaged_or_oversized_parcel_is_refused(data):
    with pytest.raises(BadPacket):
        Parcel.read(data)


@pytest.mark.parametrize(
    "written", [b"", b"<message>", b"<a/>", b"<a>" * 9000 + b"</a>" * 9000], ids=len
)
def test_what_is_not_a_message_is_malformed(written):
    with pytest.raises(stanzas.Malformed):
        stanzas.decode(written, "a@x")


@pytest.mark.parametrize(
    "change",
    [
        {"receiver": "owner@x"},
        {"receiver": "privacy@x"},
        {"receiver": "learning@y"},
        {"reply_to": "privacy@x"},
        {"conversation_id": "x" * 300_000},
        {"protocol": "fipa-iterated-contract-net", "performative": Act.CFP},
        {"content": FetchRates()},
    ],
)
def test_what_the_gateway_does_not_pass_on(change):
    fine = {"receiver": "learning@x", "protocol": "fipa-query", "performative": Act.QUERY_REF}
    opening = replace(stanzas.BLANK, content=ShowRates(), **fine)
    admission.check(opening, "gateway@x", administration=False)
    with pytest.raises(Refused):
        admission.check(replace(opening, **change), "gateway@x", administration=False)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"relays": []}, "1 to 5 relays"),
        ({"relays": ["n0@x"]}, "an address and a key"),
        ({"relays": ["n0@x " + "0" * 64]}, "an address and a key"),
        ({"relays": [card("n0@x", KEYS["n0@x"])] * 2}, "must all differ"),
        ({"account": None}, "needs an account"),
    ],
)
def test_half_a_door_does_not_start(change, complaint):
    door = {"account": "ann@x", "relays": [card("n0@x", KEYS["n0@x"])]}
    door["gateway"] = card("n1@x", KEYS["n1@x"])
    assert settings_from({"door": door}, Path("s")).door.gateway == PATH[1]
    with pytest.raises(CannotStart, match=complaint):
        settings_from({"door": door | change}, Path("s"))
