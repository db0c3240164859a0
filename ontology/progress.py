"""A search that is followed as it runs."""

from ontology.content import Content
from ontology.offers import Offer
from ontology.shopping import Results, Search
from ontology.sourcing import ShopReport


class FollowSearch(Content):
    """Subscribing to this starts the search, and cancelling stops it."""

    search: Search


class Progress(Content):
    """A shop's state (`waiting` until it answers) with its first offers; or at last the list."""

    shop: ShopReport | None = None
    offers: tuple[Offer, ...] = ()
    results: Results | None = None
