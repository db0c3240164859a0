"""Which offers are of the same product. A wrong merge hides a product, so doubt keeps them apart.

Offers meet only under a shared key, and are tried against a few groups there, so cost is linear.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from agents.learning.comparing.titles import PIECES, Title, read_title
from agents.learning.comparing.words import COLOURS, KINDS, VARIANTS
from ontology.offers import Offer

GROUPS_TRIED = 8
# A model number this long names one product, whatever else the title says.
TELLING_MODEL = 6
# How many times dearer one new offer may be than another: with the same words, and with others.
SAME_WORDS_SPREAD = 3
OTHER_WORDS_SPREAD = 1.6
_MARKS = VARIANTS | COLOURS.keys()
_VARYING = ("size", "color", "colour", "capacity", "variant")


@dataclass(slots=True)
class _Group:
    first: int
    offer: Offer
    title: Title
    gtin: str | None
    listings: set[tuple[str, object]] = field(default_factory=set)


def groups(found: Sequence[tuple[str, Offer]]) -> list[int]:
    """For each shop and offer, a label that it shares with the offers of the same product."""
    gtins = [gtin(offer.gtin) if offer.gtin else None for _, offer in found]
    known: dict[Hashable, list[_Group]] = defaultdict(list)
    labels = [0] * len(found)
    # Those with a GTIN go first, so that the others find every spelling of their product.
    for index in sorted(range(len(found)), key=lambda index: gtins[index] is None):
        (shop, offer), code = found[index], gtins[index]
        title = _title(offer)
        keys = _keys(offer, title)
        # Two like listings in one shop differ in something that their titles leave out.
        listing = (shop, (offer.condition or "new") if offer.bids is None else index)
        group = _by_gtin(known[code], title) if code else None
        group = group or _by_title(
            [g for key in keys for g in known[key]], offer, title, code, listing
        )
        group = group or _Group(index, offer, title, code)
        group.gtin = group.gtin or code
        group.listings.add(listing)
        labels[index] = group.first
        for key in (*keys, code) if code else keys:
            if len(known[key]) < GROUPS_TRIED and all(g is not group for g in known[key]):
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


def _keys(offer: Offer, title: Title) -> list[Hashable]:
    keys: list[Hashable] = []
    # "Coffee beans 1 kg" describes a thing without naming it.
    if offer.brand or title.model or len(title.words) + len(title.numbers) > 2:
        words = title.words - KINDS if title.model else title.words
        keys.append((words, title.numbers, title.quantities))
    if len(title.model) >= TELLING_MODEL:
        brand = (offer.brand or offer.title).casefold().partition(" ")[0]
        letters = frozenset(word for word in title.words if len(word) == 1 or word in _MARKS)
        keys.append((brand, title.model, letters, title.numbers, title.quantities))
    return keys


def _by_gtin(candidates: Sequence[_Group], title: Title) -> _Group | None:
    """Shops also put one item's GTIN on its multipacks and variants."""
    return next((group for group in candidates if not _contradict(group.title, title)), None)


def _contradict(one: Title, other: Title) -> bool:
    units = {q.unit for q in one.quantities} & {q.unit for q in other.quantities}
    if one.multiplied or other.multiplied:
        units.add(PIECES)
    ours, theirs = ({q for q in title.quantities if q.unit in units} for title in (one, other))
    if (ours - theirs and theirs - ours) or (
        ours ^ theirs and PIECES in {q.unit for q in ours ^ theirs}
    ):
        return True
    colours = [title.words & COLOURS.keys() for title in (one, other)]
    return all(colours) and colours[0].isdisjoint(colours[1])


def _by_title(
    candidates: Sequence[_Group],
    offer: Offer,
    title: Title,
    code: str | None,
    listing: tuple[str, object],
) -> _Group | None:
    for group in candidates:
        if listing in group.listings or (code and group.gtin):
            continue
        ours, theirs = title.words & KINDS, group.title.words & KINDS
        spread = SAME_WORDS_SPREAD if title.words == group.title.words else OTHER_WORDS_SPREAD
        if (ours <= theirs or theirs <= ours) and _priced_alike(offer, group.offer, spread):
            return group
    return None


def _priced_alike(one: Offer, other: Offer, spread: float) -> bool:
    """An accessory that no word gives away is still far cheaper than its product."""
    if not one.price or not other.price or one.currency != other.currency:
        return True
    if any(o.bids is not None or o.condition in ("used", "refurbished") for o in (one, other)):
        return True
    return 1 / spread <= float(one.price / other.price) <= spread
