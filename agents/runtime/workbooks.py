"""The cells and hyperlinks of an xlsx workbook, read as a stream."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from lxml import etree
from openpyxl import load_workbook
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils import coordinate_to_tuple

Links = dict[int, dict[int, str]]
_FORMULA = re.compile(r'HYPERLINK\(\s*"([^"]+)"\s*[,;)]', re.IGNORECASE)
_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"


def sheets(
    content: bytes, archive: ZipFile
) -> Iterator[tuple[str, Iterator[tuple[int, list[str]]], Links]]:
    """Each sheet's name if there are several, its numbered rows and its links."""
    found: list[Any] = load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets
    for sheet in found:
        sheet.reset_dimensions()  # some programs declare them wrongly
        rows = enumerate(([_shown(cell) for cell in row] for row in sheet.iter_rows()), 1)
        yield sheet.title if len(found) > 1 else "", rows, _links(archive, sheet._worksheet_path)


def _shown(cell: Any) -> str:
    if isinstance(cell.value, int | float) and cell.number_format.endswith("%"):
        return f"{cell.value * 100:.12g}%"
    return "" if cell.value is None else str(cell.value)


def _links(archive: ZipFile, path: str) -> Links:
    """When openpyxl streams a sheet it leaves links out, so they take a pass of their own."""
    targets = {}
    relations = get_rels_path(path)  # type: ignore[no-untyped-call]
    if relations in archive.namelist():
        targets = {link.Id: link.Target for link in get_dependents(archive, relations)}
    links: Links = defaultdict(dict)
    tags = ("{*}f", "{*}hyperlink", "{*}row")
    for _, element in etree.iterparse(archive.open(path), tag=tags, resolve_entities=False):
        place = url = None
        if formula := _FORMULA.search(element.text or ""):
            place, url = next(element.iterancestors()).get("r"), formula[1]
        elif url := targets.get(element.get(_ID)):
            place = element.get("ref", "").partition(":")[0]
            url += f"#{anchor}" if (anchor := element.get("location")) else ""
        if place and url:
            line, column = coordinate_to_tuple(place)
            links[line][column - 1] = url
        element.clear()
    return dict(links)
