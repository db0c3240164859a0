"""Makes a catalogue of a table: finds the names, and leaves out what nobody could answer."""

import re
from collections.abc import Sequence
from itertools import pairwise

from agents.catalogue.products.attributes import Attribute, is_missing, of_texts
from agents.catalogue.products.catalogue import Catalogue
from agents.catalogue.products.quantities import quantities
from agents.runtime.tables import BadTable, Table

MAX_PRODUCTS = 200_000
MAX_ATTRIBUTES = 100
LONGEST_VALUE = 60
_NAMES = ("name", "title", "product name", "product title", "product", "item name", "item", "model")
_MAKERS = ("make", "brand", "manufacturer")
_LINKS = ("url", "link", "product url", "product link")
_DESCRIPTIONS = ("description", "short description", "details", "notes")
_KEYS = ("id", "sku", "product id", *_LINKS)
_IDENTIFIER = re.compile(
    r"(.* )?(id|uuid|sku|gtin|ean|upc|isbn\d*|asin|mpn|vin|barcode|handle|slug|url|link|images?)"
    r"|(product|item|article|part|serial|stock|model|order) ?(id|code|no|nr|number)"
    r"|code|ref|reference|serial|index|row|rownames|no|#|unnamed: \d+"
)
_CODE = re.compile(r"https?://\S+|(?=\S*\d)[\w./#-]{5,}")


def catalogue_of(table: Table, wanted: Sequence[str] | None = None) -> Catalogue:
    """`wanted` names the columns to ask about. By default, they are all that can be answered."""
    if not 0 < len(table.rows) <= MAX_PRODUCTS:
        raise BadTable(f"a catalogue has 1 to {MAX_PRODUCTS:,} products, not {len(table.rows):,}")
    title, link, description = (_column(table, names) for names in (_NAMES, _LINKS, _DESCRIPTIONS))
    columns = wanted or [name for name in table.columns if name not in (title, description)]
    if len(columns) > MAX_ATTRIBUTES:
        raise BadTable(f"the table has more than the limit of {MAX_ATTRIBUTES} attributes")
    read = (_attribute(table, column) for column in dict.fromkeys(columns))
    attributes = [attribute for attribute in read if attribute]
    if title is None and not wanted:
        title = next((a.column for a in attributes if _is_unique(a) and a.texts), None)
        attributes = [attribute for attribute in attributes if attribute.column != title]
    if title is None and not attributes:
        raise BadTable("the table has no name column, and no column that a shopper could answer")
    blank = [""] * len(table.rows)
    return Catalogue(
        attributes,
        of_texts("product name", _titles(table, title)) if title else None,
        _identities(table, title, attributes),
        table.texts(link) if link else blank,
        table.texts(description) if description else blank,
    )


def _plain(column: str) -> str:
    return re.sub(r"[\s_.-]+", " ", column).strip()


def _column(table: Table, names: Sequence[str]) -> str | None:
    columns = {_plain(column): column for column in table.columns}
    return next((columns[name] for name in names if name in columns), None)


def _attribute(table: Table, column: str) -> Attribute | None:
    cells = table.texts(column)
    if _IDENTIFIER.fullmatch(_plain(column)):
        return None
    attribute = quantities(table, column) or of_texts(column, cells)
    if not attribute.missing or (_is_unique(attribute) and _looks_serial(attribute)):
        return None
    is_prose = sum(map(len, attribute.texts)) > LONGEST_VALUE * len(attribute.texts)
    return None if is_prose else attribute


def _is_unique(attribute: Attribute) -> bool:
    return attribute.missing == len(attribute.codes) > 10


def _looks_serial(attribute: Attribute) -> bool:
    if attribute.texts:
        return all(_CODE.fullmatch(text) for text in attribute.texts)
    counts_up = all(b - a == 1 for a, b in pairwise(attribute.numbers))
    is_barcode = attribute.is_whole and attribute.numbers[0] >= 10**9
    return not (attribute.is_price or attribute.unit) and (counts_up or is_barcode)


def _titles(table: Table, column: str) -> list[str]:
    titles, maker = table.texts(column), _column(table, _MAKERS)
    if column != "model" or maker is None:
        return titles
    return [
        model if is_missing(make) or model.startswith(make) else f"{make} {model}"
        for make, model in zip(table.texts(maker), titles, strict=True)
    ]


def _identities(table: Table, title: str | None, attributes: Sequence[Attribute]) -> list[str]:
    for name in _KEYS:
        if (column := _column(table, [name])) and len({*table.texts(column)}) == len(table.rows):
            return table.texts(column)
    lasting = [a.column for a in attributes if (a.texts if title else not a.is_price)]
    columns = [table.texts(column) for column in filter(None, [title, *lasting])]
    return [
        "\t".join(cells) for cells in zip(*columns or [table.texts(table.columns[0])], strict=True)
    ]
