"""Adding, checking and removing shops, and looking at what is read from a page."""

from decimal import Decimal
from typing import Annotated

from pydantic import Field

from ontology.content import Content, Text, Value
from ontology.offers import Currency, Offer
from ontology.sourcing import Phrase

# As a person typed or pasted it.
Address = Annotated[str, Field(min_length=1, max_length=4096)]
ModuleSource = Annotated[str, Field(max_length=256_000)]


class AddShop(Content):
    address: Address
    rendered: bool = False
    private: bool = False


class ShopAdded(Content):
    module: Text  # the name of its file
    known: bool = False  # it had a module already, which is left as it is
    how: Text | None = None
    # The trial search that proved it.
    words: Text | None = None
    hits: int = 0
    lacks_currency: bool = False


class RemoveShop(Content):
    module: Text


class ShopRemoved(Content):
    kept_as: Text


class ShowModule(Content):
    module: Text


class ModuleText(Content):
    module: Text
    text: ModuleSource


class SaveModule(Content):
    module: Text
    text: ModuleSource


class TryModule(Content):
    text: ModuleSource
    # None leaves the choice to the vendor, which takes words from the shop's pages.
    words: Phrase | None = None
    private: bool = False


class ModuleTrial(Content):
    """The module works if there is no fault."""

    shop: Text | None = None
    words: Text | None = None
    request: Text | None = None
    offers: tuple[Offer, ...] = ()
    # How many of the hits gave each field.
    fields: dict[Text, int] = Field(default_factory=dict)
    fault: Text | None = None


class ShowPage(Content):
    address: Address
    # None reads it as a product's page, and failing that as a list.
    listing: bool | None = None
    rendered: bool = False
    private: bool = False


class PossiblePrice(Value):
    amount: Decimal
    currency: Currency | None
    text: Text
    locator: Text


class PageShown(Content):
    reader: Text
    listing: bool
    offers: tuple[Offer, ...]
    # For a product's page: where each field was read, and the prices in doubt.
    sources: dict[Text, Text] = Field(default_factory=dict)
    candidates: tuple[PossiblePrice, ...] = ()
    next_url: str | None = None
