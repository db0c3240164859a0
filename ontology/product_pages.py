"""What is said in the contract net for product pages. None of it names a person or a persona."""

from typing import Annotated

from pydantic import AwareDatetime, Field

from ontology.content import Content, Reason, Text, Value
from ontology.offers import Amount, Currency, Offer, WebAddress

PAGE_SERVICE = "product-pages"
MAX_PAGES = 200


class Stamp(Value):
    """Tells whether a page has changed. The caller keeps it, so the vendor keeps nothing."""

    digest: Text
    # A digest of the path that redirects led to, if it is not the one asked for.
    landing: Text | None = None
    validators: tuple[tuple[Text, Text], ...] = ()


class PriceCandidate(Value):
    amount: Amount
    currency: Currency | None
    text: Text
    locator: Text


class WantedPage(Value):
    url: WebAddress
    # The locator of the candidate that was picked for this shop.
    choice: Text | None = None
    stamp: Stamp | None = None
    private: bool = False


class PageCall(Content):
    """Pages of one host, the most wanted first."""

    pages: Annotated[tuple[WantedPage, ...], Field(min_length=1, max_length=MAX_PAGES)]
    deadline: AwareDatetime
    # Try a resting host once, unless it named the length of its rest itself.
    probe: bool = False


class PageBid(Content):
    # How many, from the first, the host's allowance has room for.
    pages: Annotated[int, Field(ge=1)]
    ready_by: AwareDatetime


class PageReading(Value):
    """With neither an offer nor a fault, the page is as it was when stamped."""

    offer: Offer | None = None
    stamp: Stamp | None = None
    fault: Reason | None = None
    # False if the fault was known without asking the shop for this page.
    tried: bool = True
    candidates: tuple[PriceCandidate, ...] = ()


class PageReadings(Content):
    """In the order of the call. Pages for which time ran out are missing from the end."""

    readings: Annotated[tuple[PageReading, ...], Field(min_length=1)]
