"""What is said in the contract net for offers. None of it names a person or a persona."""

import re
from datetime import timedelta
from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from ontology.content import Content, Text, Value
from ontology.offers import Amount, Currency, Offer, ShopKind

SHOP_SERVICE = "shop"
Phrase = Annotated[Text, Field(min_length=1, max_length=200)]


class Wish(Value):
    """What a shopper is looking for."""

    words: Phrase
    kind: ShopKind | None = None
    market: Phrase | None = None
    below: Amount | None = None
    # Of `below`. None means each shop's own.
    currency: Currency | None = None
    without: Annotated[tuple[Phrase, ...], Field(max_length=20)] = ()

    def admits(self, offer: Offer) -> bool:
        """Shops apply filters loosely or not at all, so every hit is checked again.

        A price in another currency than the limit's stays, for whoever has the rates.
        """
        title = offer.title.casefold()
        if any(re.search(rf"(?<!\w){re.escape(word.casefold())}", title) for word in self.without):
            return False
        if self.below is None:
            return True
        foreign = self.currency not in (None, offer.currency)
        return offer.price is not None and (foreign or offer.price <= self.below)


class Call(Content):
    wish: Wish
    max_age: timedelta
    deadline: AwareDatetime
    urgency: Literal["interactive", "background"] = "interactive"
    # Try a resting shop once, unless it named the length of its rest itself.
    probe: bool = False
    # Through the private proxy, sharing nothing with any other call.
    private: bool = False


class Bid(Content):
    # The same for all agents that serve one shop, so that only one of them is awarded.
    site: Text
    source: Literal["cached", "live"]
    age: timedelta
    ready_by: AwareDatetime
    requests: int
    filters: tuple[Literal["below"], ...] = ()
    success: Annotated[float, Field(ge=0, le=1)]


class Findings(Content):
    offers: tuple[Offer, ...]
    fetched_at: AwareDatetime
    # Why later pages are missing, if any are.
    shortfall: Text | None = None
    # The shop's terms keep its offers apart: a list of their own, no history and no learning.
    separate: bool = False
    # The shop gives only a few of its matches, so an offer's coming or going proves nothing.
    sample: bool = False


class ShopReport(Value):
    """How one shop fared in a search: `ok`, `no-hits`, `partial`, or the code of its excuse."""

    name: Text
    status: Text
    detail: Text | None = None
    hits: int = 0
    separate: bool = False
    sample: bool = False
    fetched_at: AwareDatetime | None = None
