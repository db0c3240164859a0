"""Makes a plain table, with a row for each thing to buy, of a saved sheet or a shop's export."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote

from agents.runtime.tables import MAX_CELLS, BadTable, Table

Record = dict[str, str]
_FOOTER = re.compile(r"(grand |sub)?totals?:?|sum|[-`=_]{3,}", re.IGNORECASE)
_OWN = ("id", "name", "url", "description", "price")


def plain_table(table: Table) -> Table:
    """An export's links are relative, since it does not name its shop."""
    columns = set(table.columns)
    if {"title", "option1 value"} <= columns and columns & {"handle", "url handle"}:
        products = _shopify
    elif {"type", "name", "regular price", "parent"} <= columns:
        products = _woocommerce
    else:
        return _tidied(table)
    records = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
    return table_of(list(products(records)), table.decimal_mark)


def _tidied(table: Table) -> Table:
    """Without a row of totals or a rule, and with a row of units moved into the header."""
    columns, kept = table.columns, list(zip(table.lines, table.rows, strict=True))
    if len(kept) > 1 and _is_units(kept[0][1], kept[1][1]):
        units = (unit.strip("()[]") for unit in kept.pop(0)[1])
        columns = [f"{c} ({unit})" if unit else c for c, unit in zip(columns, units, strict=True)]
    while kept and _FOOTER.fullmatch(next(filter(None, kept[-1][1]), "")):
        kept.pop()
    return Table(columns, [row for _, row in kept], [at for at, _ in kept], table.decimal_mark)


def _is_units(row: list[str], below: list[str]) -> bool:
    """No name, and short words only, each above a number."""
    filled = [(cell, under) for cell, under in zip(row, below, strict=True) if cell]
    return not row[0] and all(
        re.fullmatch(r"\D{1,10}", cell) and re.fullmatch(r"[-\d., ]*", under)
        for cell, under in filled
    )


def table_of(records: Sequence[Mapping[str, str]], decimal_mark: str | None = ".") -> Table:
    columns = list(dict.fromkeys(name for record in records for name in record))
    if len(columns) * len(records) > MAX_CELLS:
        raise BadTable(f"the table has more than the limit of {MAX_CELLS:,} cells")
    rows = [[record.get(column, "") for column in columns] for record in records]
    return Table(columns, rows, list(range(2, len(rows) + 2)), decimal_mark)


def _shopify(records: Sequence[Record]) -> Iterator[Record]:
    """A product's first row describes it. Later rows with its handle are variants or images."""
    firsts: dict[str, Record] = {}
    for record in records:
        handle = _first(record, "handle", "url handle")
        product = firsts.setdefault(handle, record)
        price = _first(record, "variant price", "price")
        shown = _first(product, "published", "published on online store").lower() != "false"
        if not (shown and _first(product, "status").lower() in ("", "active")):
            continue
        if not (price or record["option1 value"]):
            continue
        options = {
            _option(name): value
            for n in (1, 2, 3)
            if (name := product.get(f"option{n} name"))
            and (value := record.get(f"option{n} value", "")) != "Default Title"
        }
        yield {
            "id": "/".join([handle, *options.values()]),
            "name": product["title"],
            "url": f"/products/{quote(handle)}",
            "description": _prose(_first(product, "body (html)", "description")),
            "brand": _first(product, "vendor"),
            "type": _first(product, "type"),
            **options,
            "price": price,
        }


def _woocommerce(records: Sequence[Record]) -> Iterator[Record]:
    """A variation takes from its parent whatever it does not say itself."""
    parents = {key: r for r in records for key in (r.get("sku"), f"id:{r.get('id')}") if key}
    varied = {id(parents.get(record["parent"])) for record in records}
    for record in records:
        parent = parents.get(record["parent"], record)
        if id(record) in varied or not (_on_show(record) and _on_show(parent)):
            continue
        path = re.split(r"(?<!\\),", _first(parent, "categories"))[0].replace("\\,", ",")
        department, *below = (part.strip() for part in path.split(">"))
        # The export does not say whether a dated sale is on.
        dated = _first(record, "date sale price starts", "date sale price ends")
        post = _first(parent, "id")
        yield {
            "id": _first(record, "id", "sku", "name"),
            "name": record["name"],
            "url": _first(record, "external url") or (post and f"/?p={quote(post)}"),
            "description": _prose(_first(parent, "description", "short description")),
            "department": department,
            "category": below[-1] if below else "",
            "brand": _first(parent, "brands"),
            **(_attributes(parent) | _attributes(record)),
            "price": (not dated and record.get("sale price")) or record["regular price"],
        }


def _on_show(record: Record) -> bool:
    published = record.get("published", "1").lower() in ("1", "true", "")
    return published and record.get("visibility in catalog") not in ("hidden", "search")


def _attributes(record: Record) -> Record:
    """A list of values leaves the choice open, so it is no answer to a question."""
    named = (column for column in record if re.fullmatch(r"attribute \d+ name", column))
    values = {record[column]: record.get(column[:-4] + "value(s)", "") for column in named}
    return {
        _option(name): value.replace("\\,", ",")
        for name, value in values.items()
        if name and value and not re.search(r"(?<!\\), ", value)
    }


def _option(name: str) -> str:
    name = name.casefold()
    return f"{name} option" if name in (*_OWN, "title") else name


def _first(record: Record, *columns: str) -> str:
    return next((record[column] for column in columns if record.get(column)), "")


def _prose(markup: str) -> str:
    return " ".join(html.unescape(re.sub(r"<[^<>]*>|\\n", " ", markup)).split())
