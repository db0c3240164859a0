"""Packets in layers. All have one size, on every hop and in both directions.

A header has a slot for each hop, sealed to that hop's key with HPKE. A hop opens the first slot,
and unmasks the others with an empty one added at the end, as in Sphinx (Danezis and Goldberg).
"""

import hashlib
import re
import secrets
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from agents.runtime.mix.ciphers import KEY_BYTES, decipher, encipher, masked, subkey

MAX_RELAYS = 5
MAX_ADDRESS = 120
ADDRESS = re.compile(r"[a-z0-9._-]+@[a-z0-9.-]+(/[a-z]+)?")

_SUITE = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.CHACHA20_POLY1305)
_INSTRUCTION = struct.Struct(f">{KEY_BYTES}sI{MAX_ADDRESS}s")  # key, last hour, next address
_SLOT = hpke.KEM.X25519.enc_length() + _INSTRUCTION.size + 16
_INTACT = bytes(16)
HEADER_BYTES = _SLOT * (MAX_RELAYS + 1)
BODY_BYTES = 2**14
PACKET_BYTES = HEADER_BYTES + BODY_BYTES
CARGO_BYTES = BODY_BYTES - len(_INTACT)
_ALIAS = struct.Struct(f">{MAX_ADDRESS}s{HEADER_BYTES}s{KEY_BYTES}s")
ALIAS_BYTES = _ALIAS.size


class BadPacket(Exception):
    """Damaged, or not for this key."""


@dataclass(frozen=True)
class Hop:
    address: str
    key: X25519PublicKey


@dataclass(frozen=True)
class Packet:
    """`to` is empty once the last layer is off."""

    to: str
    data: bytes


@dataclass(frozen=True)
class Peeled:
    packet: Packet
    # The same for every copy of a packet, which need not be remembered after its last hour.
    mark: bytes
    last_hour: int


@dataclass(frozen=True)
class Alias:
    """A way back to a door, for one packet. Its holder learns only the first relay on that way."""

    first: str
    header: bytes
    key: bytes

    def __bytes__(self) -> bytes:
        return _ALIAS.pack(self.first.encode(), self.header, self.key)

    @classmethod
    def read(cls, data: bytes) -> "Alias":
        first, header, key = _ALIAS.unpack(data)
        return cls(_address(first), header, key)

    def carry(self, cargo: bytes) -> Packet:
        return Packet(self.first, self.header + encipher(self.key, _body(cargo)))


@dataclass(frozen=True)
class Claim:
    """What a door keeps of an alias: the header that will arrive, and the keys of its layers."""

    header: bytes
    key: bytes
    layers: tuple[bytes, ...]

    def open(self, packet: bytes) -> bytes:
        return cargo_of(decipher(self.key, _layered(self.layers, packet[HEADER_BYTES:])))


def hour_of(instant: datetime) -> int:
    return int(instant.timestamp() // 3600)


def wrap(path: Sequence[Hop], cargo: bytes, now: datetime) -> Packet:
    """Only the last hop of `path` can read `cargo`."""
    header, _, layers = _header(path, "", now)
    return Packet(path[0].address, header + _layered(layers, _body(cargo)))


def new_alias(path: Sequence[Hop], door: str, now: datetime) -> tuple[Alias, Claim]:
    header, arriving, layers = _header(path, door, now)
    key = secrets.token_bytes(KEY_BYTES)
    return Alias(path[0].address, header, key), Claim(arriving, key, layers)


def peel(packet: bytes, private: X25519PrivateKey) -> Peeled:
    if len(packet) != PACKET_BYTES:
        raise BadPacket
    slot, rest, body = packet[:_SLOT], packet[_SLOT:HEADER_BYTES], packet[HEADER_BYTES:]
    try:
        key, last_hour, to = _INSTRUCTION.unpack(_SUITE.decrypt(slot, private, _binding(rest)))
    except (InvalidTag, ValueError):
        raise BadPacket from None
    data = masked(subkey(key, "header"), rest + bytes(_SLOT)) + decipher(key, body)
    onward = _address(to) if any(to) else ""
    return Peeled(Packet(onward, data), subkey(key, "mark")[:16], last_hour)


def cargo_of(packet: bytes) -> bytes:
    """Of a packet with no layers left. It keeps its padding."""
    body = packet[-BODY_BYTES:]
    if not secrets.compare_digest(body[: len(_INTACT)], _INTACT):
        raise BadPacket
    return body[len(_INTACT) :]


def _header(path: Sequence[Hop], end: str, now: datetime) -> tuple[bytes, bytes, tuple[bytes, ...]]:
    """As it leaves and as it arrives, with the key of each hop."""
    keys = tuple(secrets.token_bytes(KEY_BYTES) for _ in path)
    # What the hops will have appended, worked out first so that each slot can vouch for it.
    tail = b""
    for key in keys:
        ahead = HEADER_BYTES - len(tail) - _SLOT
        tail = masked(subkey(key, "header"), bytes(ahead) + tail + bytes(_SLOT))[ahead:]
    header = arriving = secrets.token_bytes(HEADER_BYTES - len(tail)) + tail
    # A finer time would be a mark by which two relays could tell one packet.
    last_hour = hour_of(now) + 1
    for hop, key in zip(reversed(path), reversed(keys), strict=True):
        rest = masked(subkey(key, "header"), header)[:-_SLOT]
        instruction = _INSTRUCTION.pack(key, last_hour, end.encode())
        header, end = _SUITE.encrypt(instruction, hop.key, _binding(rest)) + rest, hop.address
    return header, arriving, keys


def _binding(rest: bytes) -> bytes:
    return b"shopfolk mix 1" + hashlib.sha256(rest).digest()


def _body(cargo: bytes) -> bytes:
    return _INTACT + cargo.ljust(CARGO_BYTES, b"\0")


def _layered(keys: Sequence[bytes], body: bytes) -> bytes:
    for key in reversed(keys):
        body = encipher(key, body)
    return body


def _address(field: bytes) -> str:
    address = field.rstrip(b"\0").decode("latin-1")
    if not ADDRESS.fullmatch(address):
        raise BadPacket
    return address
