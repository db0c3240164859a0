"""Pages that were saved to files, and lists of them."""

import gzip
import re
import zlib
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from w3lib.encoding import read_bom

from agents.vendor.discovery.addresses import spellings
from agents.vendor.reading.document import absolute, parse
from agents.vendor.reading.page import Page, Unreadable

MAX_PAGE_BYTES = 16 * 10**6  # as for a fetched page
UNKNOWN_ADDRESS = "http://saved-page.invalid/"
_GZIP = b"\x1f\x8b"
_URL = re.compile(r"https?://", re.IGNORECASE)
_PAIR = re.compile(r"""(.+?)["']?[\s,;|]+["']?(https?://.+)""", re.IGNORECASE)
_HEADER = re.compile(r"\W*(file|path|page|source)\w*\W+(url|address|link)\W*|sep=.", re.IGNORECASE)
_PADDING = " \t\xa0\ufeff\"',;|"


@dataclass(frozen=True)
class Source:
    name: str  # as it was given
    path: Path | None  # None if it is to be fetched
    url: str | None = None


def source_of(name: str, url: str | None = None, beside: Path = Path()) -> Source:
    """A file is looked for from the working folder, and then from `beside`."""
    if _URL.match(name):
        return Source(name, None)
    path = Path(name.replace("~/", f"{Path.home()}/", 1) if name.startswith("~/") else name)
    found = next((one for one in (path, beside / path) if _exists(one)), None)
    # Only a name that could not be meant as a file is taken for an address without its scheme.
    is_address = url is None and re.match(r"www\.|[\w.-]+(\.[a-z]{2,}/|:\d+(/|$))", name)
    return Source(name, found or (None if is_address else path), url)


def sources_in(listed: bytes, folder: Path) -> list[Source]:
    """A `FILE<tab>URL` line each. Empty lines, comments and a header row are passed over."""
    sources = []
    for row in listed.decode(read_bom(listed)[0] or "utf-8", "replace").splitlines():
        line = row.strip(_PADDING)
        if not line or line.startswith("#") or _HEADER.fullmatch(line):
            continue
        pair = _PAIR.fullmatch(line)
        cells = line.split("\t") if "\t" in line or not pair else pair.groups()
        filled = list(filter(None, (cell.strip(_PADDING) for cell in cells))) or [line]
        name = next((cell for cell in filled if not _URL.match(cell)), filled[0])
        url = next(filter(_URL.match, filled), filled[1] if len(filled) > 1 else None)
        sources.append(source_of(name, url, folder))
    return sources


def saved_page(path: Path, url: str | None, encoding: str | None = None) -> Page:
    """Raises `Unreadable`. Without `url`, the page's own word on its address is taken."""
    page = recoded(Page(UNKNOWN_ADDRESS, _contents(path), datetime.now(UTC)), encoding)
    return replace(page, url=spellings(url)[0] if url else _own_address(page))


def recoded(page: Page, encoding: str | None) -> Page:
    """Python knows more names for encodings than a page's parser does."""
    if encoding is None or read_bom(page.body)[0]:
        return page
    body = page.body if encoding == "utf-8" else page.body.decode(encoding, "replace").encode()
    return replace(page, body=body, encoding="utf-8")


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:
        return False


def _contents(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP) else file
            body = stream.read(MAX_PAGE_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise Unreadable("the file is a damaged gzip file") from None
    except (OSError, ValueError) as error:
        raise Unreadable(f"cannot open the file: {getattr(error, 'strerror', error)}") from None
    if len(body) > MAX_PAGE_BYTES:
        raise Unreadable(f"the page is larger than {MAX_PAGE_BYTES // 10**6} MB")
    return body


def _own_address(page: Page) -> str:
    tree = parse(page).tree
    named = tree.css("link[rel=canonical], meta[property='og:url']")
    links = (node.attrs.get("href") or node.attrs.get("content") for node in named)
    return next(filter(None, (absolute(page.url, link) for link in links)), page.url)
