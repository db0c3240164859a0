"""Forgetting and disclosing a persona, and the descriptor that one may pass to the next."""

from typing import Annotated, Literal

from pydantic import AfterValidator, JsonValue, NonNegativeInt

from ontology.content import Content, Text, Value
from ontology.roles import Role
from ontology.shopping import PersonaId

# An agent of any other role does not start if its database has a `persona` column.
KEEPERS = (Role.LEARNING, Role.MONITOR, Role.CATALOGUE, Role.NAVIGATION)

# A fixed list: a brand or a word of a title could single a person out.
Trait = Literal["price", "shipping", "discount", "auction"]
Level = Literal["low", "usual", "high"]


def _coarse(levels: dict[Trait, Level]) -> dict[Trait, Level]:
    if len(levels) > 2:
        raise ValueError("a new persona may carry at most two traits")
    return dict(sorted(levels.items()))  # the order in which they were typed would tell more


Descriptor = Annotated[dict[Trait, Level], AfterValidator(_coarse)]


class Forget(Content):
    """Answered once nothing of the persona is left in the agent's files."""

    persona: PersonaId


class Position(Value):
    table: Text = ""
    row: NonNegativeInt = 0


class Disclose(Content):
    persona: PersonaId
    start: Position = Position()


class Holdings(Content):
    """Rows as they are stored, by table."""

    tables: dict[str, list[dict[str, JsonValue]]]
    next: Position | None = None


class Describe(Content):
    persona: PersonaId


class Description(Content):
    levels: dict[Trait, Level]


class Seed(Content):
    persona: PersonaId
    descriptor: Descriptor
