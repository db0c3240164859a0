"""The door's end of one line."""

import asyncio
import secrets
from dataclasses import dataclass, field

from agents.runtime.mix.cells import Cell, Line

# Aliases that the gateway has in hand beyond its needs: a receipt and 48 KB of reply at first.
SPARE_ALIASES = 4
WINDOW = 60


@dataclass(eq=False)
class Call:
    conversation_id: str
    peer: str
    line: Line = field(default_factory=lambda: Line(secrets.token_bytes(16)))
    # The arriving headers of the aliases that were given out, and how many have come back.
    aliases: list[bytes] = field(default_factory=list)
    granted: int = 0
    heard: int = 0
    announced: int = 0
    stirred: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def is_owed(self) -> bool:
        """Whether a cell must be on its way: the receipt, or more of a reply."""
        return self.heard < max(self.announced, 1)

    def hear(self, cell: Cell) -> None:
        self.heard += 1
        self.announced = max(self.announced, cell.made)
        self.stirred.set()

    def aliases_wanted(self) -> int:
        """Topped up only when half are gone, so that one packet brings several."""
        needed = min(self.announced - self.heard, WINDOW) + SPARE_ALIASES
        unused = self.granted - self.heard
        return needed - unused if unused < needed / 2 else 0
