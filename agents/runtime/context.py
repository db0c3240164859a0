"""What the launcher gives every agent."""

from collections.abc import Callable
from dataclasses import dataclass

from agents.runtime.link import Server
from behaviours.clock import Clock
from ontology.acl import Envelope

OWNER = "owner"


@dataclass(frozen=True)
class Context:
    name: str
    password: str
    server: Server
    clock: Clock
    database_url: str
    # Sees each message that the agent sends. Scenarios draw their diagrams from it.
    tap: Callable[[Envelope], None] | None = None

    @property
    def address(self) -> str:
        return f"{self.name}@{self.server.domain}"

    @property
    def owner(self) -> str:
        return f"{OWNER}@{self.server.domain}"
