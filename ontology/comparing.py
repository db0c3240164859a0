"""What makes prices comparable: rate tables, converted prices and prices per unit."""

from datetime import date
from decimal import Decimal
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from ontology.content import Content, Text, Value
from ontology.offers import Amount, Currency

MAX_TABLE_LENGTH = 100_000
TableText = Annotated[str, Field(max_length=MAX_TABLE_LENGTH)]
Unit = Literal["kg", "l", "m", "piece", "pair"]


class UnitPrice(Value):
    price: Amount
    per: Unit


class Converted(Value):
    price: Amount
    total: Amount
    currency: Currency


class Conversion(Value):
    """How the currencies of a list were compared. With no `day`, they were not."""

    currency: Currency | None = None
    day: date | None = None
    source: Text | None = None
    unconverted: tuple[Currency, ...] = ()
    # The currencies to which the price limit could not be applied.
    unlimited: tuple[Text, ...] = ()
    problems: tuple[Text, ...] = ()


class RateTable(Value):
    day: date
    source: Text
    base: Currency
    # How much of each currency one of the base buys.
    rates: dict[Currency, Annotated[Decimal, Field(gt=0)]]

    def rate(self, currency: str | None, to: str | None) -> Decimal | None:
        known = self.rates
        return known[to] / known[currency] if currency in known and to in known else None


class ShowRates(Content):
    public: ClassVar[bool] = True


class GiveRates(Content):
    table: TableText


class FetchRates(Content):
    private: bool = False


class Rates(Content):
    """The table in use, and why any other is not."""

    table: RateTable | None = None
    problems: tuple[Text, ...] = ()


class ShowYardstick(Content):
    pass


class Yardstick(Content):
    """What a price limit is measured with: the rates, and the currency of a search's bare limit."""

    table: RateTable | None = None
    home: Currency | None = None
