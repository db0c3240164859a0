"""Reads a file from standard input, and writes a line of JSON for each entry.

It runs in a process of its own, so a large file neither stalls the society nor swells it.
"""

import json
import re
import sys
from collections.abc import Iterator
from datetime import datetime

from agents.privacy.transfer import changedetection
from agents.privacy.transfer.archives import Archive, open_zip, rooted
from agents.privacy.transfer.entries import MAX_ROWS, REFUSED, BadFile, Entry, entry, subject
from agents.privacy.transfer.exporting import FORMAT
from agents.privacy.transfer.sheets import read_sheet
from agents.runtime.tables import BadTable, read_sheets


def read_file(content: bytes, now: datetime) -> Iterator[Entry]:
    """Raises `BadFile` or `BadTable` if the whole file is of no use."""
    first: dict[str, str] = {}
    count = 0
    for count, found in enumerate(_entries(content, now), 1):
        if count > MAX_ROWS:
            raise BadFile(f"the file has more than the limit of {MAX_ROWS:,} rows")
        if not found.plan:
            yield found
        elif (key := subject(found.plan.wish, found.plan.urls)) in first:
            yield Entry(row=found.row, text=found.text, reason=f"the same as {first[key]}")
        else:
            first[key] = found.row
            yield found
    if not count:
        raise BadFile("there is nothing to watch in the file")


def _entries(content: bytes, now: datetime) -> Iterator[Entry]:
    if content.startswith(b"PK") and content[2:3] < b" ":
        archive = open_zip(content)
        if "[Content_Types].xml" not in archive.namelist():
            yield from changedetection.read_backup(rooted(archive, changedetection.INDEXES))
            return
    elif re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"', content):
        yield from _from_json(content)
        return
    for sheet in read_sheets(content):
        yield from read_sheet(sheet, now)


def _from_json(content: bytes) -> Iterator[Entry]:
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise BadFile(f"the file is not valid JSON: {error}") from None
    if "watching" in document:
        index = json.dumps(document).encode()
        yield from changedetection.read_backup(Archive({changedetection.INDEXES[0]: lambda: index}))
    elif document.get("format") == FORMAT and isinstance(document.get("watches"), list):
        for number, plan in enumerate(document["watches"], 1):
            yield entry(f"watch {number}", "", lambda fields: fields, plan)
    else:
        raise BadFile("this JSON is neither Shopfolk's export nor changedetection.io's watches")


def main() -> None:
    out = sys.stdout.buffer
    try:
        for found in read_file(sys.stdin.buffer.read(), datetime.fromisoformat(sys.argv[1])):
            out.write(found.model_dump_json(exclude_defaults=True).encode() + b"\n")
    except (BadFile, BadTable) as error:
        out.write(Entry(text=str(error)).model_dump_json().encode() + b"\n")
        sys.exit(REFUSED)


if __name__ == "__main__":
    main()
