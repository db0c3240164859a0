"""A search that is followed as it runs."""

from ontology.content import Content, Text
from ontology.offers import Offer
from ontology.shopping import Results, Search
from ontology.sourcing import ShopReport


class FollowSearch(Content):
    """Subscribing to this starts the search, and cancelling stops it."""

    search: Search


class Progress(Content):
    """First the shops that are asked; then each one's report and first offers; last the list."""

    asked: tuple[Text, ...] = ()
    report: ShopReport | None = None
    offers: tuple[Offer, ...] = ()
    results: Results | None = None
