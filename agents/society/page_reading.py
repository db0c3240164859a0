"""Reads pages for `shopfolk read`, with no society. Saved pages load no HTTP client."""

import gc
import json
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from agents.society.saved_pages import Source, recoded, saved_page
from agents.vendor.discovery.showing import show
from agents.vendor.reading.page import Page, Unreadable
from behaviours.errors import Setback
from ontology.discovery import PageShown

# Below these, starting the workers costs more than it saves.
_MANY_PRODUCT_PAGES = 40
_MANY_RESULT_PAGES = 8
_MOST_WORKERS = 8


@dataclass(frozen=True)
class Reading:
    data: Path
    listing: bool
    encoding: str | None
    browser: bool
    as_json: bool


def read_all(sources: Sequence[Source], how: Reading) -> Iterator[tuple[str, bool]]:
    """For each source in order: what to print, and whether it could be read."""
    gc.freeze()  # spares each collection a walk through all that was imported
    if any(source.path is None for source in sources):
        yield from _with_fetching(sources, how)
        return
    read = partial(_saved, how)
    workers = min(_cores(), _MOST_WORKERS)
    if workers < 2 or len(sources) < (_MANY_RESULT_PAGES if how.listing else _MANY_PRODUCT_PAGES):
        yield from map(read, sources)
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    yield read(sources[0])  # so that the workers inherit the patterns that it compiled
    pool = ProcessPoolExecutor(workers, get_context("fork"))
    try:
        yield from pool.map(read, sources[1:], chunksize=1 if how.listing else 4)
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    """Only Linux says which cores are ours, and only there is forking safe."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 1


def _with_fetching(sources: Sequence[Source], how: Reading) -> Iterator[tuple[str, bool]]:
    from agents.society.lone_fetcher import lone_fetcher
    from agents.vendor.discovery.visits import visit

    with lone_fetcher(how.data) as (fetcher, loop):

        def fetched(address: str) -> Page:
            return recoded(loop.run(visit(fetcher, address, rendered=how.browser)), how.encoding)

        for source in sources:
            if source.path:
                yield _saved(how, source)
            else:
                yield _outcome(how, source, partial(fetched, source.name))


def _saved(how: Reading, source: Source) -> tuple[str, bool]:
    assert source.path
    return _outcome(how, source, partial(saved_page, source.path, source.url, how.encoding))


def _outcome(how: Reading, source: Source, get_page: Callable[[], Page]) -> tuple[str, bool]:
    shown = error = None
    try:
        shown = show(get_page(), how.listing)
    except (Unreadable, Setback) as cause:
        error = str(cause)
    except Exception as crash:  # noqa: BLE001 - one page must not end the list
        error = f"the reader met an internal error ({type(crash).__name__})"
    return (_as_json if how.as_json else _as_text)(source.name, shown, error), error is None


def _as_json(source: str, shown: PageShown | None, error: str | None) -> str:
    found = shown.model_dump(mode="json") if shown else {"offers": []}
    return json.dumps({"source": source, "error": error, **found})


def _as_text(source: str, shown: PageShown | None, error: str | None) -> str:
    from agents.privacy.shop_wording import page_lines

    lines = page_lines(shown, datetime.now(UTC)) if shown else [f"Not read: {error}."]
    if error and "lists many" in error:
        lines.append("To read it as a list, add --listing.")
    return "\n  ".join([source, *lines])
