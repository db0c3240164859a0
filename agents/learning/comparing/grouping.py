"""Which offers are of the same product. A wrong merge hides a product, so doubt keeps them apart.

Offers meet only under a shared key, and are tried against a few groups there, so cost is linear.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from agents.learning.comparing.titles import PIECES, Title, read_title
from agents.learning.comparing.words import COLOURS, KINDS, VARIANTS
from ontology.offers import Offer

GROUPS_TRIED = 8
# A model number this long names one product, though a shop adds words of its own.
TELLING_MODEL = 6
# How many times dearer one new offer may be than another: with the same words, and with others.
SAME_WORDS_SPREAD = 3
OTHER_WORDS_SPREAD = 1.6
_MARKS = VARIANTS | COLOURS.keys()
_VARYING = ("size", "color", "colour", "capacity", "variant")


class _Listing(NamedTuple):
    offer: Offer
    title: Title
    gtin: str | None
    shop: str

    @property
    def worn(self) -> bool:
        offer = self.offer
        return self.title.worn or offer.bids is not None or offer.condition not in (None, "new")


@dataclass(slots=True, eq=False)
class _Group:
    label: int
    first: _Listing
    # The longest wording so far, so that a short title cannot join two that differ.
    words: frozenset[str]
    gtin: str | None = None
    part: str | None = None
    # Those that sell it new. A second such listing differs in what its title leaves out.
    shops: set[str] = field(default_factory=set)

    def add(self, listing: _Listing) -> None:
        self.words = max(self.words, listing.title.words, key=len)
        self.gtin = self.gtin or listing.gtin
        self.part = self.part or listing.title.part
        if not listing.worn:
            self.shops.add(listing.shop)


def groups(found: Sequence[tuple[str, Offer]]) -> list[int]:
    """For each shop and offer, a label that it shares with the offers of the same product."""
    listings = [_Listing(o, _title(o), gtin(o.gtin) if o.gtin else None, shop) for shop, o in found]
    known: dict[Hashable, list[_Group]] = defaultdict(list)
    labels = [0] * len(found)
    # Those with a GTIN go first, so that the others find every spelling of their product.
    for index, listing in sorted(enumerate(listings), key=lambda item: item[1].gtin is None):
        keys = _keys(listing)
        met = (group for key in keys for group in known[key] if _belongs(listing, group))
        group = next(met, None) or _Group(index, listing, listing.title.words)
        group.add(listing)
        labels[index] = group.label
        for key in keys:
            if len(known[key]) < GROUPS_TRIED and group not in known[key]:
                known[key].append(group)
    return labels


def gtin(text: str) -> str | None:
    """As 14 digits, so that a UPC equals its EAN. None if the check digit is wrong."""
    digits = text.replace(" ", "").replace("-", "")
    if not (digits.isascii() and digits.isdecimal() and len(digits) in (8, 12, 13, 14)):
        return None
    if len(set(digits)) == 1 or digits.lstrip("0").startswith("123456789"):  # placeholders
        return None
    digits = digits.zfill(14)
    total = 3 * sum(map(int, digits[::2])) + sum(map(int, digits[1::2]))
    return None if total % 10 else digits


def _title(offer: Offer) -> Title:
    text = offer.title
    variant = [value for name, value in offer.attributes.items() if name.lower() in _VARYING]
    for part in (offer.brand, *variant):
        if part and f" {part.casefold()} " not in f" {text.casefold().replace(',', ' ')} ":
            text += f" {part}"
    return read_title(text)


def _keys(listing: _Listing) -> list[Hashable]:
    offer, title = listing.offer, listing.title
    keys: list[Hashable] = [listing.gtin] if listing.gtin else []
    # "Coffee beans 1 kg" describes a thing without naming it.
    if offer.brand or title.model or len(title.words) + len(title.numbers) > 2:
        words = title.words - KINDS if title.model else title.words
        keys.append((words, title.numbers, title.quantities))
    if len(title.model) >= TELLING_MODEL:
        brand = (offer.brand or offer.title).casefold().partition(" ")[0]
        letters = frozenset(word for word in title.words if len(word) == 1 or word in _MARKS)
        keys.append((brand, title.model, letters, title.numbers, title.quantities))
    return keys


def _belongs(listing: _Listing, group: _Group) -> bool:
    title = listing.title
    if listing.gtin and group.gtin:
        # Shops also put one item's GTIN on its multipacks and variants.
        return listing.gtin == group.gtin and not _contradict(title, group.first.title)
    if listing.shop in group.shops and not listing.worn:
        return False
    if title.part and group.part and title.part != group.part:
        return False
    if not (title.words <= group.words or group.words <= title.words):
        return False
    alike = title.words - KINDS == group.words - KINDS
    if (ratio := _price_ratio(listing, group.first)) is None:
        return alike
    # An accessory that no word gives away is still far cheaper than its product.
    return ratio <= (SAME_WORDS_SPREAD if alike else OTHER_WORDS_SPREAD)


def _contradict(one: Title, other: Title) -> bool:
    """What only one title states is no contradiction, unless it makes a multipack."""
    for unit in {quantity.unit for quantity in one.quantities ^ other.quantities}:
        ours, theirs = ({q for q in title.quantities if q.unit == unit} for title in (one, other))
        if ours - theirs and theirs - ours:
            return True
        # A count beside a size multiplies it; a count alone may be what the box always holds.
        if unit == PIECES and len((one if ours else other).quantities) > 1:
            return True
    colours = [title.words & COLOURS.keys() for title in (one, other)]
    return all(colours) and colours[0].isdisjoint(colours[1])


def _price_ratio(one: _Listing, other: _Listing) -> float | None:
    """The higher price over the lower, where both are of new goods and in one currency."""
    ours, theirs = one.offer.total, other.offer.total
    if not ours or not theirs or one.offer.currency != other.offer.currency:
        return None
    return None if one.worn or other.worn else float(max(ours, theirs) / min(ours, theirs))
