"""What an action returns: blocks for people and data for programs, in no door's own format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Item:
    number: int
    title: str
    details: Sequence[str] = ()


@dataclass(frozen=True)
class NumberedList:
    items: Sequence[Item]


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]


Block = str | NumberedList | Table


@dataclass(frozen=True)
class Result:
    blocks: Sequence[Block]
    data: Mapping[str, Any] = field(default_factory=dict)
