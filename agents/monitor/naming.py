"""A product's page is tracked under its host. People know the shop by its module's name."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from behaviours.sourcing import shop_names
from ontology.management import Service


@dataclass(frozen=True)
class Naming:
    by_site: Mapping[str, str]

    @classmethod
    def among(cls, services: Mapping[str, Service]) -> "Naming":
        """A site that several shops share is named after none of them."""
        sites = {at: _bare(one.properties.get("site", "")) for at, one in services.items()}
        uses, names = Counter(sites.values()), shop_names(services)
        return cls({site: names[at] for at, site in sites.items() if site and uses[site] == 1})

    def of(self, shop: str) -> str:
        return self.by_site.get(_bare(shop), shop)


def _bare(site: str) -> str:
    return site.removeprefix("www.")
