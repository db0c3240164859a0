"""What a persona may demand of every agent that stores anything of it."""

from pydantic import JsonValue, NonNegativeInt

from ontology.content import Content, Text, Value
from ontology.roles import Role
from ontology.shopping import PersonaId

# An agent of any other role does not start if its database has a `persona` column.
KEEPERS = (Role.LEARNING, Role.MONITOR, Role.CATALOGUE, Role.NAVIGATION)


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
