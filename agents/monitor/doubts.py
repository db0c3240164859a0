"""Why a page that was read well may still say nothing about the watched product."""

import re

from agents.monitor.rules import Standing, comparable
from ontology.content import Reason
from ontology.offers import Offer
from ontology.watching import Terms

SILENT_ON_STOCK = Reason(code="no-stock", text="the page does not say whether it is back in stock")
# Chinese and Japanese have no spaces, so there each character counts as a word.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


def other_product(known: Offer, offer: Offer, *, moved: bool) -> Reason | None:
    """Shops reword titles, but they also redirect a retired product to a similar one."""
    if (known.gtin and known.gtin == offer.gtin) or (known.sku and known.sku == offer.sku):
        return None
    old, new = (set(_WORD.findall(one.title.casefold())) for one in (known, offer))
    if old == new or (old & new and not moved):
        return None
    text = f'the page now {"leads to" if moved else "shows"} another product, "{offer.title[:100]}"'
    return Reason(code="other-product", text=text)


def other_currency(standing: Standing, offer: Offer, terms: Terms) -> Reason | None:
    if comparable(standing, offer, terms):
        return None
    currency = offer.currency or "another currency"
    if offer.currency and comparable(standing, offer, Terms()):
        text = f"prices are in {currency}, and there is no current rate to {terms.currency}"
        return Reason(code="no-rate", text=f'{text}; say "rates update"')
    text = f"the page gives its price in {currency}, which is not the watch's"
    return Reason(code="currency", text=text)


def unstated_restock(standing: Standing, offer: Offer, times_before: int) -> Reason | None:
    """A page that was cut short lacks the sold-out notice too. A third in a row is believed."""
    unstated = standing.sold_out and offer.availability is None
    return SILENT_ON_STOCK if unstated and times_before < 2 else None
