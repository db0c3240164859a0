"""Where a dialogue stands. With its tree, this is all that resuming it needs."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal, Self

from agents.catalogue.trees.tree import Tree
from ontology.catalogue import Step
from ontology.content import Value

Event = Literal["listen", "select", "purchase"]


class State(Value):
    number: int = 0
    step: Step = "question"
    # The keys of the answers so far, with "more" and "don't mind".
    trail: tuple[str, ...] = ()
    product: str | None = None
    at: datetime | None = None  # of the viewing that is being arranged
    cart_page: int = 0
    misses: int = 0

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


@dataclass(frozen=True)
class Scene:
    """What the dialogue can see."""

    name: str
    tree: Tree
    today: date
    cart: tuple[str, ...] = ()
    # Whether the seller shows products by appointment, and the times already taken for each.
    viewings: bool = False
    booked: Mapping[str, Collection[datetime]] = field(default_factory=dict)
    # Completes the relative links of an export.
    site: str = ""


@dataclass(frozen=True)
class Move:
    """The next state, and what the reply brings about for `product`."""

    state: State
    notice: str = ""
    event: Event | None = None
    product: str = ""
    cart: tuple[str, ...] | None = None
    link: str | None = None
    viewing: datetime | None = None
