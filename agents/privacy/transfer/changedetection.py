"""Watches from a backup of changedetection.io. Only named fields are read, so no token is."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import groupby
from pathlib import PurePosixPath
from typing import Any

from pydantic import BaseModel, ValidationError

from agents.privacy.transfer import cells
from agents.privacy.transfer.archives import Archive
from agents.privacy.transfer.entries import BadFile, BadRow, Entry, entry
from ontology.content import complaint
from ontology.watching import PricePoint

INDEXES = ("changedetection.json", "url-watches.json")
_HISTORIES = ("history-restock_diff.txt", "history.txt")
_SNAPSHOT = re.compile(rb"In Stock: (True|False|None) - Price: (\d{1,12}(?:\.\d{1,8})?)?")


class _Period(BaseModel):
    weeks: float | None = None
    days: float | None = None
    hours: float | None = None
    minutes: float | None = None
    seconds: float | None = None

    def length(self) -> timedelta | None:
        return timedelta(**self.model_dump(exclude_none=True)) or None


class _Limits(BaseModel):
    price_change_min: Decimal | None = None
    price_change_threshold_percent: Decimal | None = None


class _LimitsFile(BaseModel):
    restock_diff: _Limits | None = None


class _Tag(BaseModel):
    overrides_watch: bool | None = None
    processor_config_restock_diff: _Limits | None = None
    restock_settings: _Limits | None = None


class _Latest(BaseModel):
    price: Any = None
    currency: Any = None
    in_stock: bool | None = None


class _Watch(BaseModel):
    url: str
    title: str | None = None
    paused: bool | None = None
    processor: str | None = None
    tags: list[str] = []
    time_between_check: _Period = _Period()
    time_between_check_use_default: bool | None = None
    restock_settings: _Limits | None = None
    restock: _Latest | None = None
    last_checked: float | None = None


class _Requests(BaseModel):
    time_between_check: _Period = _Period()


class _Application(BaseModel):
    all_paused: bool | None = None
    tags: dict[str, _Tag] = {}


class _Settings(BaseModel):
    requests: _Requests = _Requests()
    application: _Application = _Application()


class _Index(BaseModel):
    settings: _Settings = _Settings()
    watching: dict[str, Any] = {}


def read_backup(archive: Archive) -> Iterator[Entry]:
    """Older versions keep all watches in the index, and newer ones each in its folder."""
    try:
        index = _Index.model_validate_json(next(filter(None, map(archive.read, INDEXES)), b"{}"))
    except ValidationError as error:
        raise BadFile(f"the backup's settings are damaged: {complaint(error)}") from None
    own_files = [name.partition("/")[0] for name in archive.names if name.endswith("/watch.json")]
    as_text = 0
    for number, folder in enumerate(own_files or index.watching, 1):
        try:
            if own_files:
                watch = _Watch.model_validate_json(archive.read(f"{folder}/watch.json") or b"")
            else:
                watch = _Watch.model_validate(index.watching[folder])
        except ValidationError as error:
            yield Entry(row=f"watch {number}", text=folder, reason=f"damaged: {complaint(error)}")
            continue
        as_text += watch.processor != "restock_diff"
        yield entry(f"watch {number}", watch.url, _plan, archive, folder, watch, index.settings)
    if as_text:
        yield Entry(text=f"Watched for any change, and from now on for a price: {as_text:,}.")


def _plan(archive: Archive, folder: str, watch: _Watch, settings: _Settings) -> dict[str, Any]:
    if "{{" in watch.url or "{%" in watch.url:
        raise BadRow("the address is a template")
    url = cells.address(watch.url.strip().removeprefix("source:"))
    limits = _limits(archive, folder, watch, settings)
    try:
        own = not watch.time_between_check_use_default and watch.time_between_check.length()
        every = own or settings.requests.time_between_check.length()
    except (OverflowError, ValueError):
        raise BadRow("the interval is too long") from None
    terms = {
        "title": watch.title or None,
        "below": limits.price_change_min or None,
        "drop_percent": limits.price_change_threshold_percent or None,
        "every": every,
        "paused": watch.paused or settings.application.all_paused or None,
    }
    spells = groupby(_points(archive, folder, watch), lambda point: (point.price, point.in_stock))
    points = [next(alike) for _, alike in spells]
    histories = [{"url": url, "points": points}] if points else []
    return {"urls": [url], "terms": terms, "histories": histories}


def _limits(archive: Archive, folder: str, watch: _Watch, settings: _Settings) -> _Limits:
    """The watch's own, unless one of its tags overrides them."""
    for name in watch.tags:
        stored = archive.read(f"{name}/tag.json")
        tag = _Tag.model_validate_json(stored) if stored else settings.application.tags.get(name)
        if tag and tag.overrides_watch:
            return tag.processor_config_restock_diff or tag.restock_settings or _Limits()
    in_file = _LimitsFile.model_validate_json(archive.read(f"{folder}/restock_diff.json") or b"{}")
    return in_file.restock_diff or watch.restock_settings or _Limits()


def _points(archive: Archive, folder: str, watch: _Watch) -> Iterator[PricePoint]:
    """The last check counts too: a change under the threshold leaves no snapshot."""
    if watch.processor != "restock_diff":
        return
    latest = watch.restock or _Latest()
    currency = latest.currency if re.fullmatch("[A-Z]{3}", str(latest.currency)) else None
    seen: list[tuple[Any, Any, bool]] = []
    listing = next(filter(None, (archive.read(f"{folder}/{name}") for name in _HISTORIES)), b"")
    for line in listing.decode(errors="replace").splitlines():
        epoch, _, path = line.strip().partition(",")
        name = PurePosixPath(path.replace("\\", "/")).name
        if shown := _SNAPSHOT.match(archive.read(f"{folder}/{name}") or b""):
            seen.append((epoch, shown[2] and shown[2].decode(), shown[1] != b"False"))
    if watch.last_checked:
        seen.append((watch.last_checked, latest.price, latest.in_stock is not False))
    for epoch, price, in_stock in seen:
        if price or not in_stock:
            with suppress(ValueError, OverflowError, OSError):
                at = datetime.fromtimestamp(float(epoch), UTC)
                yield PricePoint(at=at, price=price or None, currency=currency, in_stock=in_stock)
