"""Prices in one currency, as far as a rate table reaches, and the price limit across them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import cache

from babel.numbers import get_currency_precision

from agents.learning.comparing.units import contents
from ontology.comparing import Conversion, Converted, Rates, RateTable, UnitPrice
from ontology.offers import Offer
from ontology.sourcing import Wish

_TOO_LARGE = 10**12


def for_shops(wish: Wish, table: RateTable | None, home: str | None) -> Wish:
    """A shop would read a bare amount in its own currency."""
    if wish.below is None or wish.currency or not table:
        return wish
    return wish.model_copy(update={"currency": home} if home else {"below": None})


def commonest(currencies: Iterable[str | None], table: RateTable) -> str | None:
    """The home currency where none is set, given each shop's."""
    votes = Counter(currencies)
    known = sorted(code for code in table.rates if code in votes)
    return max(known, key=lambda code: (votes[code], code == table.base), default=None)


@dataclass(frozen=True)
class Exchange:
    rates: Rates
    home: str | None

    @classmethod
    def among(cls, shops: Iterable[Sequence[Offer]], rates: Rates, home: str | None) -> "Exchange":
        if home is None and rates.table:
            used = (code for offers in shops for code in {offer.currency for offer in offers})
            home = commonest(used, rates.table)
        return cls(rates, home)

    def rate(self, currency: str | None, to: str | None) -> Decimal | None:
        if currency == to:
            return Decimal(1)
        return self.rates.table.rate(currency, to) if self.rates.table else None

    def converted(self, offer: Offer) -> Converted | None:
        if offer.currency == self.home or self.home is None or offer.price is None:
            return None
        rate, total = self.rate(offer.currency, self.home), offer.total or offer.price
        if rate is None or total * rate >= _TOO_LARGE - 1:
            return None
        price, total = _rounded(offer.price * rate, self.home), _rounded(total * rate, self.home)
        return Converted(price=price, total=total, currency=self.home)

    def understood(self, wish: Wish) -> Wish:
        """With a table, a bare limit is in the home currency. Without, it is in each shop's own."""
        bare = wish.below is not None and wish.currency is None and self.rates.table
        return wish.model_copy(update={"currency": self.home}) if bare else wish

    def within(self, wish: Wish, offer: Offer) -> bool:
        """An offer that cannot be compared with the limit stays, and `conversion` says so."""
        if wish.below is None or offer.price is None:
            return wish.below is None
        rate = self.rate(offer.currency, wish.currency or offer.currency)
        return rate is None or offer.price * rate <= wish.below

    def unlimited(self, wish: Wish, currency: str | None) -> bool:
        return wish.below is not None and self.rate(currency, wish.currency or currency) is None

    def conversion(self, wish: Wish, offers: Iterable[Offer]) -> Conversion | None:
        """What the answer must say about currencies. None if there is only one."""
        codes = {offer.currency for offer in offers if offer.price is not None}
        limit = wish.currency if wish.below is not None else None
        unchecked = [code for code in codes if self.unlimited(wish, code)]
        table = self.rates.table
        if not unchecked and len((codes | {self.home if table else None, limit}) - {None}) < 2:
            return None
        apart = [code for code in codes if code and not (table and self.rate(code, self.home))]
        return Conversion(
            currency=self.home if table else None,
            day=table.day if table else None,
            source=table.source if table else None,
            unconverted=tuple(sorted(apart)),
            unlimited=tuple(sorted(code or "an unknown currency" for code in unchecked)),
            problems=self.rates.problems,
        )


def as_compared(offer: Offer, converted: Converted | None) -> Offer:
    """The offer as grouping and the learner see it: in the home currency, if there is a rate."""
    if converted is None:
        return offer
    price = converted.price
    was = offer.was_price * price / offer.price if offer.was_price and offer.price else None
    shipping = None if offer.shipping is None else converted.total - price
    changes = {"price": price, "shipping": shipping, "was_price": was}
    return offer.model_copy(update=changes | {"currency": converted.currency})


def unit_price(offer: Offer) -> UnitPrice | None:
    """Of the price without shipping, as on a shelf."""
    if not offer.price or (held := contents(offer.title)) is None:
        return None
    if (price := offer.price / held[0]) >= _TOO_LARGE - 1:
        return None
    shown = round(price, 4) if price < Decimal("0.1") else _rounded(price, offer.currency)
    return UnitPrice(price=shown, per=held[1])


def _rounded(amount: Decimal, currency: str | None) -> Decimal:
    return amount.quantize(_smallest_coin(currency), ROUND_HALF_UP)


@cache
def _smallest_coin(currency: str | None) -> Decimal:
    return Decimal(10) ** -get_currency_precision(currency or "")
