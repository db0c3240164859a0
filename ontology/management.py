"""The directory's vocabulary, after FIPA agent management (SC00023)."""

from datetime import timedelta
from typing import Annotated, ClassVar

from pydantic import Field

from ontology.content import Content, Text, Value


class Management(Content):
    ontology: ClassVar[str] = "fipa-agent-management"


class Service(Value):
    name: Text | None = None
    type: Text | None = None
    ownership: Text | None = None
    protocols: tuple[Text, ...] = ()
    ontologies: tuple[Text, ...] = ()
    languages: tuple[Text, ...] = ()
    properties: dict[Text, Text] = Field(default_factory=dict)


class Entry(Management):
    """An agent's description. With fields left out, it is a template to search by."""

    name: Text | None = None
    services: tuple[Service, ...] = ()
    protocols: tuple[Text, ...] = ()
    ontologies: tuple[Text, ...] = ()
    languages: tuple[Text, ...] = ()
    lease_time: Annotated[timedelta, Field(gt=timedelta(0))] | None = None


class Register(Management):
    entry: Entry


class Modify(Management):
    entry: Entry


class Deregister(Management):
    entry: Entry


class Lookup(Management):
    """FIPA's `search`. A negative `max_results` means all."""

    public: ClassVar[bool] = True

    template: Entry
    max_results: int = 1


class Entries(Management):
    entries: tuple[Entry, ...]
