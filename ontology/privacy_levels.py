"""How a persona's requests reach shops. A vendor is told the level, and never the persona."""

from typing import ClassVar, Literal

from ontology.content import Content
from ontology.shopping import PersonaId

Level = Literal["standard", "private"]
NO_PRIVATE_PROXY = "the private level needs a proxy, and [network] private_proxy is not set"


class SetLevel(Content):
    """Holds for the watches that the persona has, and for those that it adds later."""

    persona: PersonaId
    level: Level


class ShowRoutes(Content):
    public: ClassVar[bool] = True


class Routes(Content):
    """Which proxies are set. Their addresses stay in the settings."""

    standard: bool
    private: bool
    # How many shops have a route of their own at the standard level.
    exceptions: int
