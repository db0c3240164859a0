"""A line is one conversation between a door and the gateway: parcels, cut into numbered cells."""

import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from agents.runtime.mix.packets import ALIAS_BYTES, CARGO_BYTES, Alias, BadPacket
from agents.runtime.stanzas import MAX_PAGES, PAGE_BYTES

# An alias is good for an hour at least, so none expires on an open line.
LINE_LIFE = timedelta(minutes=30)
_HEADING = struct.Struct(">16sII?H")
_ROOM = CARGO_BYTES - _HEADING.size
_MAX_STANZA_BYTES = MAX_PAGES * (PAGE_BYTES + 2000)
MAX_CELLS = _MAX_STANZA_BYTES // _ROOM + 100


@dataclass(frozen=True)
class Cell:
    line: bytes
    number: int
    # How many cells its sender has made so far, so that a door knows how many aliases to send.
    made: int
    ends_parcel: bool
    data: bytes

    def __bytes__(self) -> bytes:
        heading = self.line, self.number, self.made, self.ends_parcel, len(self.data)
        return _HEADING.pack(*heading) + self.data

    @classmethod
    def read(cls, cargo: bytes) -> "Cell":
        line, number, made, ends_parcel, length = _HEADING.unpack_from(cargo)
        return cls(line, number, made, ends_parcel, cargo[_HEADING.size :][:length])


@dataclass(frozen=True)
class Parcel:
    """One message, or none. Only a door sends aliases."""

    stanzas: bytes = b""
    aliases: tuple[Alias, ...] = ()

    def __bytes__(self) -> bytes:
        aliases = b"".join(map(bytes, self.aliases))
        return bytes([len(self.aliases)]) + aliases + zlib.compress(self.stanzas)

    @classmethod
    def read(cls, data: bytes) -> "Parcel":
        end, inflater = 1 + int.from_bytes(data[:1]) * ALIAS_BYTES, zlib.decompressobj()
        try:
            stanzas = inflater.decompress(data[end:], _MAX_STANZA_BYTES)
        except zlib.error:
            raise BadPacket from None
        if not inflater.eof:
            raise BadPacket
        starts = range(1, end, ALIAS_BYTES)
        return cls(stanzas, tuple(Alias.read(data[at : at + ALIAS_BYTES]) for at in starts))


class Line:
    """One end. Relays shuffle, so cells come in any order."""

    def __init__(self, id_: bytes) -> None:
        self.id = id_
        self.made = 0
        self._read = 0
        self._early: dict[int, Cell] = {}
        self._begun: list[bytes] = []

    @property
    def held(self) -> int:
        return len(self._early) + len(self._begun)

    def cut(self, parcel: Parcel) -> list[Cell]:
        data, first = bytes(parcel), self.made
        starts = range(0, len(data), _ROOM)
        self.made += len(starts)
        return [
            Cell(self.id, number, self.made, number == self.made - 1, data[start : start + _ROOM])
            for number, start in enumerate(starts, first)
        ]

    def join(self, cell: Cell) -> Iterator[Parcel]:
        """The parcels that this cell completes, in the order in which they were cut."""
        if self.held >= MAX_CELLS:
            raise BadPacket
        if cell.number >= self._read:
            self._early[cell.number] = cell
        while due := self._early.pop(self._read, None):
            self._read += 1
            self._begun.append(due.data)
            if due.ends_parcel:
                whole, self._begun = b"".join(self._begun), []
                yield Parcel.read(whole)
