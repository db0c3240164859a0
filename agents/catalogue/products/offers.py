"""Turns offers, from a search or a feed, into a table."""

from collections import Counter
from collections.abc import Sequence

from agents.catalogue.products.exports import Record, table_of
from agents.runtime.tables import Table
from ontology.offers import Offer
from ontology.shopping import Hit

MOST_ATTRIBUTES = 20
PRICE = "total price"  # with shipping, where the shop states it
_OWN = ("id", "name", "url", "description")


def table_of_offers(offers: Sequence[Offer]) -> Table:
    return _table(offers, [_record(offer) for offer in offers])


def table_of_hits(hits: Sequence[Hit]) -> Table:
    """A hit's id is its identity, so that buying it can be told to the learning agent."""
    records = []
    for hit in hits:
        record = _record(hit.offer) | {"id": str(hit.id), "shop": hit.shop}
        if hit.converted:
            own = f"The total is converted from {record[PRICE]}."
            record["description"] = f"{own} {record['description']}"
            record[PRICE] = f"{hit.converted.total:f} {hit.converted.currency}"
        records.append(record)
    return _table([hit.offer for hit in hits], records)


def _record(offer: Offer) -> Record:
    price = "" if offer.total is None else f"{offer.total:f} {offer.currency or ''}"
    return {
        "name": offer.title,
        "url": offer.url,
        "description": offer.description or "",
        "brand": offer.brand or "",
        PRICE: price,
        "condition": offer.condition or "",
        "availability": (offer.availability or "").replace("_", " "),
        "kind of sale": "fixed price" if offer.bids is None else "auction",
    }


def _table(offers: Sequence[Offer], records: Sequence[Record]) -> Table:
    """Prices in another currency than most cannot share a range, so they are only described."""
    currencies = Counter(record[PRICE].partition(" ")[2] for record in records if record[PRICE])
    usual = max(currencies, key=currencies.__getitem__, default="")
    counts = Counter(name for offer in offers for name in offer.attributes)
    common = [
        name for name, _ in counts.most_common(MOST_ATTRIBUTES) if name.casefold() not in _OWN
    ]
    for offer, record in zip(offers, records, strict=True):
        if record[PRICE] and record[PRICE].partition(" ")[2] != usual:
            record["description"] = f"It costs {record[PRICE].strip()}. {record['description']}"
            record[PRICE] = ""
        record[PRICE] = record[PRICE].strip()
        for name in common:
            record.setdefault(name.casefold(), offer.attributes.get(name, ""))
    return table_of(records)
