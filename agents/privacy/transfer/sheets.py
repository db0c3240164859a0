"""Watches from the rows of a list or a spreadsheet, with headings or without."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import takewhile
from typing import Any

from agents.privacy.periods import read_period
from agents.privacy.transfer import cells
from agents.privacy.transfer.cells import ADDRESS
from agents.privacy.transfer.entries import BadFile, BadRow, Entry, entry
from agents.privacy.transfer.exporting import HISTORY_COLUMNS
from agents.privacy.transfer.headings import Heading, read_heading
from agents.privacy.watch_words import read_terms
from agents.privacy.wishes import read_wish
from agents.runtime.tables import Sheet, is_blank
from behaviours.errors import Refused

Fields = dict[str, Any]
_HEAD = 20  # the rows among which the headings stand
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
_REST_OF_ADDRESS = re.compile(r"(?!https?:)\S*(?:[/=&?]\S*|\.[a-z]{3,4})")


def read_sheet(sheet: Sheet, now: datetime) -> Iterator[Entry]:
    header_line, header = _header(sheet)
    if tuple(header) == HISTORY_COLUMNS:
        raise BadFile("this is a history without its watches; import shopfolk.json, which has both")
    headings = _headings(sheet, header_line, header)
    if unused := [heading.text for heading in headings if heading.text and not heading.kind]:
        yield Entry(text=f"Columns that are not used: {', '.join(unused)}.")
    rows = [(line, row) for line, row in sheet.rows if line > header_line and row != header]
    is_list = sum(len(row) == 1 for _, row in rows) * 2 > len(rows)
    numbered = len(rows) > 1 and all(row[0] == str(n) for n, (_, row) in enumerate(rows, 1))
    for line, row in rows:
        links, where = sheet.links.get(line, {}), f"{sheet.name} line {line}".strip()
        text = " ".join(filter(None, [*row, *links.values()]))
        if len(headings) > 1:
            yield entry(where, text, _by_heading, row, links, headings, sheet.decimal_mark, now)
        else:
            row = _rejoined(row, sheet.separator, is_list)[numbered:]
            yield entry(where, text, _by_look, [*row, *links.values()], sheet.decimal_mark, now)


def _header(sheet: Sheet) -> tuple[int, list[str]]:
    """Of the rows above the first address, the one that names most columns."""

    def plain(row: tuple[int, list[str]]) -> bool:
        return row[0] not in sheet.links and not ADDRESS.search(" ".join(row[1]))

    def named(row: tuple[int, list[str]]) -> tuple[int, int]:
        kinds = {read_heading(cell).kind for cell in row[1]} - {""}
        return len(kinds), sum(map(bool, row[1])) if kinds else 0

    best = max(takewhile(plain, sheet.rows[:_HEAD]), key=named, default=(0, []))
    return best if named(best)[0] else (0, [])


def _headings(sheet: Sheet, header_line: int, header: list[str]) -> list[Heading]:
    """Where no heading says "address", the column that holds addresses is taken for it."""
    headings = list(map(read_heading, header))
    if not any(heading.kind == "url" for heading in headings):
        sample = [row for line, row in sheet.rows[: 5 * _HEAD] if line > header_line]
        for at, heading in enumerate(headings):
            if any(ADDRESS.match(row[at]) for row in sample if at < len(row)):
                headings[at] = heading._replace(kind="url")
                break
    for kind in ("below", "every"):
        if len(rivals := [heading.text for heading in headings if heading.kind == kind]) > 1:
            raise BadFile(f'the columns "{rivals[0]}" and "{rivals[1]}" seem to say the same')
    return headings


def _by_heading(
    row: list[str], links: dict[int, str], headings: list[Heading], mark: str | None, now: datetime
) -> Fields:
    if any(row[len(headings) :]):
        raise BadRow("the row has more cells than there are headings")
    urls: list[str] = []
    terms: Fields = {}
    for at, (heading, cell) in enumerate(zip(headings, row, strict=False)):
        if heading.kind == "url":
            urls += [links[at]] if at in links else ADDRESS.findall(cell)
            if ADDRESS.match(cell) and ADDRESS.sub("", cell).strip(" \r\n,;|"):
                raise BadRow("the address is followed by other words")
        elif heading.kind and cell and (heading.kind == "title" or not is_blank(cell)):
            terms = _term(heading, cells.from_text(cell), mark, now) | terms
    urls = urls or [url for at, url in links.items() if at < len(headings)][:1]
    wish = {name: terms.pop(name) for name in ("without", "kind", "market") if name in terms}
    search = terms.pop("search", None)
    if urls:
        return {"urls": list(map(cells.address, urls)), "terms": terms}
    if search is None:
        raise BadRow("there is no web address")
    if any(heading.kind == "without" for heading in headings):  # the filters have their columns
        return {"wish": wish | {"words": search}, "terms": terms}
    try:
        return {"wish": read_wish(search) | wish, "terms": terms}
    except Refused as refusal:
        raise BadRow(refusal.reason.text) from None


def _term(heading: Heading, cell: str, mark: str | None, now: datetime) -> Fields:
    match heading.kind:
        case "below" | "drop_percent" if cell.endswith("%") or heading.kind == "drop_percent":
            return {"drop_percent": cells.percent(cell)}
        case "below":
            return ({"currency": heading.unit} if heading.unit else {}) | cells.target(cell, mark)
        case "currency":
            return {"currency": cells.currency(cell)}
        case "every":
            return {"every": cells.interval(cell, heading.unit)}
        case "until":
            return {"until": cells.end(cell, now)}
        case "paused" | "active":
            return {"paused": cells.paused(cell, yes_means=heading.kind == "paused") or None}
        case "without":
            return {"without": cell.splitlines()}
    return {heading.kind: cell}


def _rejoined(row: list[str], separator: str, is_list: bool) -> list[str]:
    """In a plain list, a comma may be part of an address, or of the words after it."""
    whole = separator.join(row).rstrip(separator)
    cut = is_list or any(map(_REST_OF_ADDRESS.fullmatch, row[1:]))
    found = ADDRESS.search(row[0])
    typed = separator == "," and found and found.end() < len(row[0])
    return [whole] if typed or (separator and cut and ADDRESS.fullmatch(whole)) else row


def _by_look(row: list[str], mark: str | None, now: datetime) -> Fields:
    """Without headings, each cell shows by itself what it is."""
    urls = [cells.address(url) for cell in row for url in ADDRESS.findall(cell)]
    if not urls:
        raise BadRow("there is no web address")
    if row[0].startswith("#"):
        raise BadRow("the line is a comment")
    terms: Fields = {}
    for cell in row:
        for part in ADDRESS.split(_BULLET.sub("", cell)):
            found = _terms_in(part.strip(" \t<>()[]\"':,;|-–")[:1000], mark, now)
            if clash := found.keys() & terms.keys() - {"title"}:
                raise BadRow(f"two cells could be `{min(clash)}`; add a row of headings")
            terms = found | terms
    return {"urls": urls, "terms": terms}


def _terms_in(text: str, mark: str | None, now: datetime) -> Fields:
    if is_blank(text) or re.fullmatch(r"[\da-f]{8}-[-\da-f', ]{27,}", text):  # a tag's id
        return {}
    if re.fullmatch(r"[\d.,]+ ?%", text):
        return {"drop_percent": cells.percent(text)}
    if not re.search(r"[^\W\d]", text):
        return cells.target(text, mark)
    with suppress(BadRow):
        return cells.target(text, mark)
    if period := read_period(text):
        return {"every": period}
    title, terms = read_terms(text)
    if terms.get("every"):
        terms["every"] = cells.interval(terms["every"])
    if terms.get("until"):
        terms["until"] = cells.end(terms["until"], now)
    return terms | ({"title": title} if title else {})
