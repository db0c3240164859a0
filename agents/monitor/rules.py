"""When a change in an offer is worth an alert."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

from agents.runtime.inspection import span
from ontology.alerts import AlertKind
from ontology.comparing import Yardstick
from ontology.content import Value
from ontology.offers import Offer
from ontology.watching import Terms

DROP_PERCENT = Decimal(3)
ENDING = timedelta(hours=1)
WORTH_MENTIONING_DAYS = 7
# A page that writes only "$" or "kr" names no currency, but it cannot mean pounds or euros.
_SHARE_A_SIGN = frozenset(
    ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN", "ARS", "CLP", "COP")
) | {"SEK", "NOK", "DKK", "ISK", "JPY", "CNY"}


class Standing(Value):
    """What is remembered of an offer between checks. Only prices in stock count."""

    price: Decimal | None = None
    currency: str | None = None
    assumed: bool = False  # imported with no currency, so it is in whichever the page has
    peak: Decimal | None = None  # the highest since the last alert
    sold_out: bool = False
    target_told: bool = False
    ending_told: bool = False


class News(NamedTuple):
    kind: AlertKind
    why: str
    old_price: Decimal | None = None


def same_money(one: str | None, other: str | None) -> bool:
    return one == other or (None in (one, other) and (one or other) in _SHARE_A_SIGN)


def converted(terms: Terms, currency: str | None, yardstick: Yardstick) -> Terms:
    """With the target in an offer's currency, if there is a rate."""
    own = terms.currency or yardstick.home
    if terms.below is None or own == currency or yardstick.table is None:
        return terms
    if (rate := yardstick.table.rate(own, currency)) is None:
        return terms
    return terms.model_copy(update={"below": round(terms.below * rate, 2), "currency": currency})


def comparable(standing: Standing, offer: Offer, terms: Terms) -> bool:
    if offer.price is None:
        return True
    if terms.currency and not same_money(terms.currency, offer.currency):
        return False
    unknown = standing.currency is None and (standing.price is None or standing.assumed)
    return unknown or same_money(standing.currency, offer.currency)


def in_stock(offer: Offer) -> bool:
    """Many shops say nothing of stock until it runs out."""
    return offer.availability != "out_of_stock"


def within_target(offer: Offer, terms: Terms) -> bool:
    return terms.below is None or (offer.price is not None and offer.price <= terms.below)


def awaits_ending(standing: Standing, offer: Offer, terms: Terms) -> bool:
    counts = offer.price is not None and in_stock(offer) and comparable(standing, offer, terms)
    return counts and within_target(offer, terms) and not standing.ending_told


def judge(
    before: Standing, offer: Offer, terms: Terms, now: datetime, days_lowest: Callable[[], int]
) -> tuple[Standing, News | None]:
    """`days_lowest` says for how long the offer has not been this cheap. It is seldom needed."""
    if not comparable(before, offer, terms) or (offer.ends_at and offer.ends_at <= now):
        return before, None
    if not in_stock(offer):
        return before.model_copy(update={"sold_out": True}), None
    if (price := offer.price) is None:
        return before, None
    percent = DROP_PERCENT if terms.drop_percent is None else terms.drop_percent
    news = None
    if within_target(offer, terms):
        news = _price_news(before, price, terms, percent, days_lowest) or _ending(
            before, offer, now
        )
    near_target = terms.below is not None and price <= terms.below * (1 + percent / 100)
    return Standing(
        price=price,
        currency=before.currency or offer.currency,
        peak=price if news else max(price, before.peak or price),
        target_told=near_target and (before.target_told or within_target(offer, terms)),
        ending_told=before.ending_told or (news is not None and news.kind == "ending"),
    ), news


def _price_news(
    before: Standing, price: Decimal, terms: Terms, percent: Decimal, days_lowest: Callable[[], int]
) -> News | None:
    old = None if before.price == price else before.price
    if terms.below is not None and not before.target_told:
        return News("target", f"at or under your target of {terms.below:f}", old)
    if before.sold_out:
        return News("restock", "back in stock", old)
    if before.peak is None or before.price is None or price >= before.price:
        return None
    drop = (1 - price / before.peak) * 100
    if terms.lowest_in is None and drop < percent:
        return None
    days = days_lowest()
    if days < (terms.lowest_in or 0):
        return None
    why = f"{drop:.{0 if drop >= 1 else 2}f}% under its recent high"
    if terms.lowest_in or days >= WORTH_MENTIONING_DAYS:
        why += f", and the lowest in {days} day{'s' * (days != 1)}"
    return News("price_drop", why, before.peak)


def _ending(before: Standing, offer: Offer, now: datetime) -> News | None:
    if before.ending_told or offer.ends_at is None or offer.ends_at - now > ENDING:
        return None
    left, end = span(offer.ends_at - now), offer.ends_at.astimezone(UTC)
    return News("ending", f"the auction ends in {left}, at {end:%H:%M} UTC")
