"""Reads a table from a CSV or xlsx file, as people and spreadsheets save them."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from math import isfinite
from unicodedata import normalize

MAX_BYTES = 64 * 2**20
MAX_CELLS = 10_000_000
_SEPARATORS = ",;\t|"
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_HEAD = 50  # the rows that show a file's shape
_BLANK = {"", "na", "n/a", "#n/a", "nan", "null", "-", "–"}
_TRIMMINGS = re.compile(r"[\s'’$€£¥%]")
_NOTATIONS = {
    ".": re.compile(r"[-+]?(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?(?<=[\d.])([eE][-+]?\d+)?"),
    ",": re.compile(r"[-+]?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?(?<=\d)([eE][-+]?\d+)?"),
}

_Row = tuple[int, list[str]]


class BadTable(ValueError):
    """The message names the cause, and the line if there is one."""


@dataclass(frozen=True)
class Sheet:
    rows: list[_Row]  # those that are not empty: the line, and the trimmed cells
    decimal_mark: str | None
    separator: str = ""
    name: str = ""  # if there are several
    links: dict[int, dict[int, str]] = field(default_factory=dict)  # by line, then by column


@dataclass(frozen=True)
class Table:
    columns: list[str]  # in lower case
    rows: list[list[str]]  # trimmed, and each as wide as the header
    lines: list[int]  # where each row stands in the file
    decimal_mark: str | None = None  # if the kind of file settles it

    def texts(self, column: str) -> list[str]:
        if column not in self.columns:
            raise BadTable(f"there is no column {column}; there are {', '.join(self.columns)}")
        at = self.columns.index(column)
        return [row[at] for row in self.rows]

    def numbers(self, column: str) -> list[float | None] | None:
        """The column as numbers, with None for a blank; or None if it holds anything else."""
        texts = self.texts(column)
        plain = {
            text: _TRIMMINGS.sub("", normalize("NFKC", text)).replace("−", "-")
            for text in dict.fromkeys(texts)
            if not is_blank(text)
        }
        readings = {mark: read for mark in ".," if (read := _read_as(mark, plain)) is not None}
        if not readings:
            return None
        values = readings.get(self.decimal_mark or ".") or next(iter(readings.values()))
        if not self.decimal_mark and len(readings) == 2 and readings["."] != readings[","]:
            text = next(text for text in plain if readings["."][text] != readings[","][text])
            raise BadTable(
                f"line {self.lines[texts.index(text)]}: {column} {text} may be a fraction or "
                "thousands; save the file without thousands separators and with other than "
                "three decimals"
            )
        return [values.get(text) for text in texts]


def is_blank(text: str) -> bool:
    """Whether a cell is empty, or says that its value is missing."""
    return text.casefold() in _BLANK


def read_table(content: bytes, max_bytes: int = MAX_BYTES) -> Table:
    """Of a workbook, it reads the first sheet. Rows above the header and empty rows are skipped."""
    sheet = next(read_sheets(content, max_bytes))
    return _table(sheet.rows, sheet.decimal_mark)


def read_sheets(content: bytes, max_bytes: int = MAX_BYTES) -> Iterator[Sheet]:
    """A text file is one sheet."""
    if len(content) > max_bytes:
        raise BadTable(f"the file is larger than the limit of {max_bytes:,} bytes")
    if content.startswith(b"PK\x03\x04"):
        yield from _workbook(content, max_bytes)
        return
    text = _text(content)
    try:
        separator = max(_SEPARATORS, key=lambda one: _fit(text[:65536], one))
        yield Sheet(
            _filled(_records(text, separator)), "." if separator == "," else None, separator
        )
    except csv.Error as error:
        raise BadTable(f"the file is not a CSV table: {error}") from error


def _text(content: bytes) -> str:
    from charset_normalizer import from_bytes

    decoded = from_bytes(content, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False)
    # Its own ranking takes UTF-8 with many symbols for cp1252, in which any bytes are valid.
    ranked = sorted(decoded, key=lambda match: "utf_8" not in match.could_be_from_charset)
    if not ranked or "\0" in (text := str(ranked[0])):
        raise BadTable('the file is neither xlsx nor text; save it as "CSV UTF-8"')
    return text


def _records(text: str, separator: str, strict: bool = True) -> Iterator[_Row]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    return ((reader.line_num, cells) for cells in reader)


def _fit(text: str, separator: str) -> tuple[int, int]:
    """In how many rows this separator gives the usual number of cells, and that number."""
    rows = _filled(islice(_records(text, separator, strict=False), _HEAD))
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _workbook(content: bytes, max_bytes: int) -> Iterator[Sheet]:
    from agents.runtime import workbooks

    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        if sum(member.file_size for member in archive.infolist()) > 4 * max_bytes:
            raise BadTable(
                f"the workbook unpacks to more than the limit of {4 * max_bytes:,} bytes"
            )
        for name, rows, links in workbooks.sheets(content, archive):
            yield Sheet(_filled(rows, keep=links), ".", name=name, links=links)
    except BadTable:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise BadTable("the file is not an xlsx workbook, or it is damaged") from error


def _filled(rows: Iterable[_Row], keep: Container[int] = ()) -> list[_Row]:
    filled, count = [], 0
    for line, cells in rows:
        count += len(cells) + 1
        if count > MAX_CELLS:
            raise BadTable(f"the table has more than the limit of {MAX_CELLS:,} cells")
        if any(trimmed := [cell.strip() for cell in cells]) or line in keep:
            filled.append((line, trimmed))
    return filled


def _table(rows: list[_Row], decimal_mark: str | None) -> Table:
    if not rows:
        raise BadTable("the file is empty")
    # A title has fewer cells than the rows under it usually fill.
    counts = [sum(map(bool, cells)) for _, cells in rows[:_HEAD]]
    usual = sorted(counts)[len(counts) // 2]
    start = next(at for at, count in enumerate(counts) if count >= min(usual, max(2, usual - 1)))
    (header_line, header), *body = rows[start:]
    named = [at for at, name in enumerate(header) if name]
    columns = [header[at].casefold() for at in named]
    if twice := [name for name, count in Counter(columns).items() if count > 1]:
        raise BadTable(f"line {header_line}: there are two columns named {twice[0]}")
    if len(body) * len(header) > MAX_CELLS:
        raise BadTable(f"the table has more than the limit of {MAX_CELLS:,} cells")
    body = [(line, cells) for line, cells in body if cells != header]
    for line, cells in body:
        if any(cells[named[-1] + 1 :]):
            raise BadTable(f"line {line} has more cells than the header on line {header_line}")
        cells += [""] * (len(header) - len(cells))
    kept = [[cells[at] for at in named] for _, cells in body]
    return Table(columns, kept, [line for line, _ in body], decimal_mark)


def _read_as(mark: str, plain: dict[str, str]) -> dict[str, float] | None:
    values = {}
    for text, digits in plain.items():
        if not _NOTATIONS[mark].fullmatch(digits):
            return None
        try:
            values[text] = float(digits.replace("," if mark == "." else ".", "").replace(mark, "."))
        except ValueError:
            return None
    return values if all(map(isfinite, values.values())) else None
