"""Alerts, and how they pass from the monitor, which keeps them, to the door, which pushes them."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from ontology.content import Content, Text, Value
from ontology.offers import Amount, Currency, WebAddress
from ontology.shopping import PersonaId

AlertKind = Literal["new", "price_drop", "target", "restock", "ending", "problem"]
AlertIds = Annotated[tuple[int, ...], Field(min_length=1, max_length=1000)]


class Alert(Value):
    id: int
    watch: int
    kind: AlertKind
    at: AwareDatetime
    title: Text
    # Why it was sent, in words: "12% under its recent high", "the shop denied access (403)".
    why: Text
    shop: Text | None = None
    url: WebAddress | None = None
    price: Amount | None = None
    old_price: Amount | None = None
    currency: Currency | None = None


class Announce(Content):
    """From the monitor, resent until the door answers `Done`: these are in the door's ledger."""

    persona: PersonaId
    ids: AlertIds
    # Those of them that are of no use later, so that no schedule holds them.
    urgent: tuple[int, ...] = ()


class Collect(Content):
    """A door behind relays cannot be sent `Announce`, so it subscribes to this."""

    persona: PersonaId


class Uncollected(Content):
    announce: Announce | None = None


class Collected(Announce):
    """From that door: these are in its ledger."""


class FetchAlerts(Content):
    """The door keeps no alert's text, so it queries for it at each attempt to push."""

    persona: PersonaId
    ids: AlertIds


class Alerts(Content):
    """Alerts that no longer exist are left out."""

    alerts: tuple[Alert, ...]
