"""What a shop sells, in values common to all shops."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import AwareDatetime, Field, PlainSerializer, StringConstraints

from ontology.content import Text, Value

Amount = Annotated[
    Decimal,
    Field(ge=0, lt=10**12, decimal_places=8),
    PlainSerializer(lambda amount: format(amount, "f"), return_type=str, when_used="json"),
]
Currency = Annotated[str, StringConstraints(pattern=r"^[A-Z]{3}$")]
WebAddress = Annotated[str, StringConstraints(pattern=r"^https?://[^\s\p{C}]+$", max_length=4096)]
Availability = Literal["in_stock", "out_of_stock"]
Condition = Literal["new", "used", "refurbished"]
ShopKind = Literal["store", "auction"]


class Offer(Value):
    """One thing for sale. What the shop did not say, or said unclearly, is None."""

    title: Text
    url: WebAddress
    price: Amount | None = None
    currency: Currency | None = None
    shipping: Amount | None = None
    was_price: Amount | None = None
    availability: Availability | None = None
    condition: Condition | None = None
    brand: Text | None = None
    gtin: Text | None = None
    sku: Text | None = None
    description: Text | None = None
    image: WebAddress | None = None
    bids: Annotated[int, Field(ge=0)] | None = None
    ends_at: AwareDatetime | None = None
    attributes: dict[Text, Text] = Field(default_factory=dict)

    @property
    def total(self) -> Decimal | None:
        """The price with shipping, where the shop states shipping."""
        return None if self.price is None else self.price + (self.shipping or 0)
