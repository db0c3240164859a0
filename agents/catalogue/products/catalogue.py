"""Products, and what each is called aloud."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

import numpy as np

from agents.catalogue.products.attributes import Attribute, Rows, refined

# How many attributes stand in for a name, where the table has none.
DESCRIBED_BY = 3


@dataclass(frozen=True, eq=False)
class Catalogue:
    attributes: Sequence[Attribute]
    titles: Attribute | None
    # What tells a product from others and survives a change of its price.
    identities: Sequence[str]
    links: Sequence[str]
    descriptions: Sequence[str]

    def __len__(self) -> int:
        return len(self.identities)

    @cached_property
    def keys(self) -> list[str]:
        seen: Counter[str] = Counter()
        keys = []
        for identity in self.identities:
            seen[identity] += 1
            keys.append(blake2b(f"{seen[identity]} {identity}".encode(), digest_size=8).hexdigest())
        return keys

    @cached_property
    def rows(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.keys)}

    @cached_property
    def price(self) -> Attribute | None:
        return next((attribute for attribute in self.attributes if attribute.is_price), None)

    @cached_property
    def names(self) -> list[str]:
        """Each title, with as many attributes as set it apart from the rest of the catalogue."""
        parts: list[list[str]] = [[] for _ in self.identities]
        groups = np.zeros(len(self), np.intp)
        leading, others = self._naming_order()
        for attribute in (*leading, *others):
            finer = refined(groups, attribute.codes)
            tells = np.bincount(finer)[finer] < np.bincount(groups)[groups]
            rows = np.flatnonzero(
                (tells | (attribute in leading)) & (attribute.codes != attribute.missing)
            )
            say = attribute.value if attribute is self.titles else attribute.phrase
            for row, code in zip(rows.tolist(), attribute.codes[rows].tolist(), strict=True):
                parts[row].append(say(code))
            groups = finer
        return _numbered([", ".join(words) or "product" for words in parts])

    def facts(self, row: int) -> dict[str, str]:
        given = (a for a in self.attributes if a.codes[row] != a.missing)
        return {attribute.name: attribute.value(attribute.codes[row]) for attribute in given}

    def everything(self) -> Rows:
        return np.arange(len(self))

    def _naming_order(self) -> tuple[list[Attribute], list[Attribute]]:
        if self.titles:
            return [self.titles], list(self.attributes)
        worded = [attribute for attribute in self.attributes if attribute.texts]
        richest = sorted(worded, key=_commonest_count)[:DESCRIBED_BY]
        leading = [attribute for attribute in worded if attribute in richest]
        leading += [self.price] if self.price else []
        return leading, [attribute for attribute in self.attributes if attribute not in leading]


def _commonest_count(attribute: Attribute) -> int:
    return int(np.bincount(attribute.codes).max())


def _numbered(names: list[str]) -> list[str]:
    """Twins get a number, and so does a product whose name would be heard as the word "more"."""
    counts = Counter(names) + Counter(["more"])
    seen: Counter[str] = Counter()
    for row, name in enumerate(names):
        while counts[names[row]] > (names[row] == name):
            seen[name] += 1
            names[row] = f"{name}, number {seen[name]}"
    return names
