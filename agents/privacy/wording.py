"""Prices, offers and counts in words."""

from datetime import datetime
from decimal import Decimal

from agents.runtime.inspection import span
from ontology.comparing import Conversion
from ontology.offers import Offer
from ontology.shopping import Hit
from ontology.sourcing import Wish


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def money(amount: Decimal, currency: str | None) -> str:
    """With the ISO code, since a dollar sign means something else in each shop."""
    exponent = int(amount.as_tuple().exponent)
    places = 0 if exponent >= 0 else max(2, -int(amount.normalize().as_tuple().exponent))
    return f"{amount:,.{places}f} {currency or ''}".rstrip()


def offer_details(offer: Offer, now: datetime) -> list[str]:
    details = ["no price shown" if offer.price is None else money(offer.price, offer.currency)]
    if offer.shipping and offer.price is not None:
        details[0] += f" + {money(offer.shipping, None)} shipping"
    if offer.condition in ("used", "refurbished"):
        details.append(offer.condition)
    if offer.availability == "out_of_stock":
        details.append("sold out")
    if offer.bids is not None:
        details.append(counted(offer.bids, "bid"))
    if offer.ends_at:
        details.append(f"{span(offer.ends_at - now)} left" if offer.ends_at > now else "ended")
    return details


def total_text(hit: Hit) -> str:
    """What the buyer pays, in the currency of the comparison where there is a rate."""
    if hit.converted:
        return f"about {money(hit.converted.total, hit.converted.currency)}"
    total = hit.offer.total
    return "no price shown" if total is None else money(total, hit.offer.currency)


def hit_details(hit: Hit, now: datetime) -> list[str]:
    offer = hit.offer
    price, *others = offer_details(offer, now)
    if offer.shipping and offer.total is not None:
        price += f" = {money(offer.total, offer.currency)}"
    if hit.converted:
        price += f" ({total_text(hit)})"
    if hit.unit_price:
        others.insert(0, f"{money(hit.unit_price.price, offer.currency)}/{hit.unit_price.per}")
    return [f"{price} at {hit.shop}", *others]


def conversion_notes(conversion: Conversion | None) -> list[str]:
    if conversion is None:
        return []
    notes = [f"! {problem}" for problem in conversion.problems]
    if conversion.day:
        rates = f"the rates of {conversion.day} ({conversion.source})"
        notes.append(f"Compared in {conversion.currency} at {rates}.")
    if codes := ", ".join(conversion.unconverted):
        notes.append(f'Prices in {codes} are not converted. Say "rates" to see why.')
    if codes := ", ".join(conversion.unlimited):
        notes.append(f"! With no rate, the price limit was not applied to hits in {codes}.")
    return notes


def wish_text(wish: Wish) -> str:
    """Says how a search was understood."""
    parts = [f'"{wish.words}"']
    if wish.below is not None:
        parts.append(f"under {money(wish.below, wish.currency)}")
    if wish.without:
        parts.append(f"without {', '.join(wish.without)}")
    if wish.kind:
        parts.append(f"in {wish.kind}s")
    if wish.market:
        parts.append(f"in market {wish.market}")
    return " ".join(parts)
