"""What a door asks of the monitor, for a persona."""

from datetime import timedelta
from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, Field, model_validator

from ontology.alerts import Alert
from ontology.content import Content, Text, Value
from ontology.offers import Amount, Currency, Offer, WebAddress
from ontology.product_pages import PriceCandidate
from ontology.shopping import PersonaId
from ontology.sourcing import Wish

MAX_AT_ONCE = 1000
Serial = Annotated[int, Field(ge=0, lt=10**18)]
Limit = Annotated[int, Field(ge=1, le=MAX_AT_ONCE)]
Term = Literal["title", "below", "currency", "drop_percent", "lowest_in", "every", "until"]


class Terms(Value):
    """How to watch. None is the default in a new watch, and no change in an edit."""

    title: Text | None = None
    below: Amount | None = None
    # Of `below`. None means each shop's own.
    currency: Currency | None = None
    drop_percent: Annotated[Decimal, Field(ge=0, lt=100, decimal_places=8)] | None = None
    # Report a drop when it is the lowest price in this many days, whatever its size.
    lowest_in: Annotated[int, Field(ge=1, le=3650)] | None = None
    every: Annotated[timedelta, Field(ge=timedelta(seconds=1), le=timedelta(366))] | None = None
    until: AwareDatetime | None = None
    paused: bool | None = None


class PricePoint(Value):
    """What an offer was from this time until the next point."""

    at: AwareDatetime
    price: Amount | None
    currency: Currency | None = None
    in_stock: bool = True


class PastPrices(Value):
    """One offer's history, from another tracker or from an export."""

    url: WebAddress
    shop: Text | None = None
    title: Text | None = None
    points: Annotated[tuple[PricePoint, ...], Field(min_length=1)]


class WatchPlan(Value):
    """A search, or one product at one address or several."""

    wish: Wish | None = None
    urls: Annotated[tuple[WebAddress, ...], Field(max_length=50)] = ()
    terms: Terms = Terms()
    # A watch that exists already keeps its own.
    histories: tuple[PastPrices, ...] = ()

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if bool(self.wish) == bool(self.urls):
            raise ValueError("give either a url or a query")
        return self


class Watch(Value):
    id: int
    title: Text
    wish: Wish | None
    urls: tuple[WebAddress, ...]
    # Whose each of those pages is.
    shops: tuple[Text, ...] = ()
    terms: Terms
    state: Literal["active", "paused", "ended"]
    checked_at: AwareDatetime | None
    next_check: AwareDatetime | None
    # The cheapest that is in stock, of a product's offers.
    offer: Offer | None
    new_hits: int
    problem: Text | None
    # The prices to pick from, where the page's own is unclear.
    candidates: tuple[PriceCandidate, ...]


class ForPersona(Content):
    persona: PersonaId


class AddWatches(ForPersona):
    """All or none. A plan for a watch that exists edits that watch, unless `keep_existing`."""

    plans: Annotated[tuple[WatchPlan, ...], Field(min_length=1, max_length=MAX_AT_ONCE)]
    keep_existing: bool = False


class WatchesAdded(Content):
    """One id for each plan, and whether that plan made a new watch."""

    ids: tuple[int, ...]
    created: tuple[bool, ...]


class ListWatches(ForPersona):
    watch: Serial | None = None
    # Only those that have all these words in their name, search, address or product's title.
    containing: Text | None = None
    after: Serial = 0
    limit: Limit = 100


class Watches(Content):
    watches: tuple[Watch, ...]
    more: bool = False


class EditWatch(ForPersona):
    watch: Serial
    terms: Terms = Terms()
    clear: tuple[Term, ...] = ()


class RemoveWatch(ForPersona):
    watch: Serial


class PickPrice(ForPersona):
    """Says which of a watch's candidates, from 1, is the price. It holds for the whole shop."""

    watch: Serial
    candidate: int


class CheckWatches(ForPersona):
    watch: Serial | None = None
    # How long to wait for the answer. The checks go on after that.
    patience: timedelta


class WatchesChecked(Content):
    """Counts of pages and of searches at one shop."""

    checked: int
    failed: int
    pending: int
    alerts: int


class ListAlerts(ForPersona):
    # Oldest first, from after this id. None asks for the latest.
    after: Serial | None = 0
    before: Serial | None = None
    limit: Limit = 100


class Inbox(Content):
    alerts: tuple[Alert, ...]
    more: bool


class TakeNewHits(ForPersona):
    """Answered with `Results`, after which those hits no longer wait."""

    # By default, the first watch that has any.
    watch: Serial | None = None


class ListHistories(ForPersona):
    watch: Serial | None = None
    after: Serial = 0
    limit: Limit = 100


class Appraisal(Value):
    verdict: Literal["too-early", "sold-out", "lowest", "good", "usual", "high"]
    days: int
    lowest: Amount | None = None
    usual: Amount | None = None
    highest: Amount | None = None


class History(Value):
    id: int
    watch: int
    shop: Text
    offer: Offer
    points: tuple[PricePoint, ...]
    appraisal: Appraisal


class Histories(Content):
    histories: tuple[History, ...]
    more: bool
