"""What a door asks of the learning agent, for a persona."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, Field, StringConstraints

from ontology.comparing import Conversion, Converted, UnitPrice
from ontology.content import Content, Text, Value
from ontology.offers import Offer
from ontology.sourcing import ShopReport, Wish

PersonaId = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
Verdict = Literal["buy", "browse", "remove"]


class Hit(Value):
    # Each product's best hit is numbered first, from 1, then its other offers, then separate hits.
    # Removing a hit renumbers nothing.
    id: int
    shop: Text
    offer: Offer
    # The id of the best hit for the same product.
    group: int
    converted: Converted | None = None
    unit_price: UnitPrice | None = None
    # Its shop's terms keep it out of groups, ranking, learning and storage.
    separate: bool = False


class Search(Content):
    persona: PersonaId
    wish: Wish
    private: bool = False


class Rank(Content):
    """Offers found elsewhere, by shop, to be made a list like any search's and to take feedback."""

    persona: PersonaId
    wish: Wish
    offers: dict[Text, tuple[Offer, ...]]


class Recall(Content):
    """Asks for an earlier list again, without the hits removed since."""

    persona: PersonaId
    search: Text


class Results(Content):
    id: Text
    wish: Wish
    searched_at: AwareDatetime
    hits: tuple[Hit, ...]
    shops: tuple[ShopReport, ...]
    conversion: Conversion | None = None


class Feedback(Content):
    persona: PersonaId
    search: Text
    hits: Annotated[tuple[int, ...], Field(min_length=1, max_length=1000)]
    action: Verdict
    # Set by a door that shows each product once: the number of the last that it has shown.
    folded_to: int | None = None


class Noted(Content):
    hits: tuple[Hit, ...]
