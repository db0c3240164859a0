from typing import Annotated, Self

from pydantic import Field, model_validator

from agents.runtime.settings import Section
from ontology.catalogue import Method
from ontology.offers import WebAddress

Weight = Annotated[float, Field(ge=0.001, le=1000)]


class CatalogueSettings(Section):
    method: Method = "shortest"
    # The paper's a, b and c.
    purchase: Weight = 4
    select: Weight = 2
    listen: Weight = 1
    mining_seconds: Annotated[float, Field(ge=1, le=7 * 86400)] = 60
    # By catalogue: the shop's address, which a Shopify or WooCommerce export does not give.
    sites: dict[str, WebAddress] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _weights_descend(self) -> Self:
        if not self.purchase > self.select > self.listen:
            raise ValueError("purchase must weigh more than select, and select more than listen")
        return self
