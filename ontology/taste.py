"""What a persona may ask about its taste, and change in it."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from ontology.content import Content, Text, Value
from ontology.offers import WebAddress
from ontology.shopping import Hit, PersonaId

LearnerName = Literal["taste", "temperature"]
Change = Literal["more", "less", "forget"]
Stance = Literal["prefer", "block", "neutral"]
Subject = Literal["shop", "brand"]
Name = Annotated[Text, StringConstraints(min_length=1, max_length=200)]


class Restore(Content):
    """Undoes the removal of these hits, or with none given, the latest removal."""

    persona: PersonaId
    search: Text | None = None
    hits: Annotated[tuple[int, ...], Field(max_length=1000)] = ()


class Restored(Content):
    search: Text
    hits: tuple[int, ...]
    # False if a removal is too old for its lesson to be taken back.
    unlearned: bool


class Explain(Content):
    persona: PersonaId
    search: Text
    hit: int


class Ground(Value):
    """How far a feature lifts a hit above the average of its list, or sinks it below."""

    feature: Text
    effect: float
    text: Text


class Explanation(Content):
    hit: Hit
    grounds: tuple[Ground, ...]  # strongest first
    # The same, measured against the hits above it: only what sinks it.
    behind: tuple[Ground, ...] = ()


class Leaning(Value):
    """Something learned. `feature` and `value` are what a correction takes."""

    feature: Text
    value: Text | None
    weight: float  # its distance from the built-in belief; for a number, positive means more
    text: Text


class Rule(Value):
    subject: Subject
    name: Name
    stance: Stance


class ShowBlocks(Content):
    persona: PersonaId


class Blocks(Content):
    rules: tuple[Rule, ...]


class ShowProfile(Content):
    persona: PersonaId


class Correct(Content):
    """Names a feature and perhaps its value, or says `about` what in words, as in "low price"."""

    persona: PersonaId
    change: Change
    about: Name | None = None
    feature: Name | None = None
    value: Name | None = None


class SetRule(Content):
    """With no subject, the name is a shop's if a shop has it, and otherwise a brand."""

    persona: PersonaId
    subject: Subject | None = None
    name: Name
    stance: Stance


class ResetProfile(Content):
    persona: PersonaId


class Profile(Content):
    learner: LearnerName
    leanings: tuple[Leaning, ...]
    rules: tuple[Rule, ...]
    sharing: bool
    # What a change was taken to be about.
    understood: Text | None = None


class Share(Content):
    """Opts in to learning together, or out. The sender sees to one persona for each user."""

    persona: PersonaId
    on: bool


class Suggest(Content):
    persona: PersonaId


class Liked(Value):
    """Without a price, which would be an old one."""

    shop: Text
    title: Text
    url: WebAddress
    brand: Text | None = None


class Suggestions(Content):
    items: tuple[Liked, ...]
