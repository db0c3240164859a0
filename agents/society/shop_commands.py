"""The commands that read pages, test modules and add shops. Each imports only what it needs."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from agents.society.commands import HOME, AsJson, Data, RunningData, fail, running_folder, say
from agents.society.errors import CannotStart

commands = typer.Typer()
CameFrom = Annotated[
    str | None, typer.Option("--url", metavar="URL", help="Where the saved page came from.")
]


@commands.command()
def read(
    source: Annotated[
        str | None, typer.Argument(help="A URL, or a saved page, which may be gzipped.")
    ] = None,
    url: CameFrom = None,
    listing: Annotated[bool, typer.Option("--listing", help="Read a page of results.")] = False,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Overrides what the page declares.")
    ] = None,
    listed: Annotated[
        Path | None, typer.Option("--from", metavar="LIST", help="Has a FILE<tab>URL line each.")
    ] = None,
    browser: Annotated[bool, typer.Option("--browser", help="Let a URL's scripts run.")] = False,
    data: Data = HOME,
    as_json: AsJson = False,
) -> None:
    """Show what is read from a page, and from where. Needs no society."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy would start threads, to no use
    from w3lib.encoding import resolve_encoding

    from agents.society.page_reading import Reading, read_all
    from agents.society.saved_pages import source_of, sources_in

    codec = resolve_encoding(encoding) if encoding else None
    if encoding and not codec:
        fail(f"there is no encoding {encoding}")
    if source and not listed:
        sources = [source_of(source, url)]
    elif listed and not source:
        sources = sources_in(_contents(listed), listed.parent) or fail(f"{listed} names no page")
    else:
        fail("give either a URL or saved page, or --from LIST")
    all_read = True
    try:
        for text, was_read in read_all(sources, Reading(data, listing, codec, browser, as_json)):
            print(text, flush=True)
            all_read &= was_read
    except CannotStart as error:
        fail(error)
    # With --json or a list, each page's line says how it fared.
    raise typer.Exit(0 if all_read or as_json or listed else 1)


@commands.command()
def check(
    module: Annotated[Path, typer.Argument(help="A module's file, or its name in shops/.")],
    words: Annotated[list[str] | None, typer.Argument(help="What to search for.")] = None,
    page: Annotated[
        Path | None, typer.Option(metavar="SAVED", help="Read this page, and fetch nothing.")
    ] = None,
    url: CameFrom = None,
    data: RunningData = None,
    as_json: AsJson = False,
) -> None:
    """Test a module. Needs no society, and exits with 1 if the module does not work."""
    from datetime import UTC, datetime

    from agents.privacy.shop_wording import trial_lines
    from agents.society.module_check import check_module

    folder = running_folder(data)
    places = (module, folder / "shops" / module, folder / "shops" / f"{module}.xml")
    source = _contents(next(filter(Path.is_file, places), module))
    try:
        trial = check_module(source, " ".join(words or ()) or None, page, url, folder)
    except CannotStart as error:
        fail(error)
    print(trial.model_dump_json() if as_json else "\n".join(trial_lines(trial, datetime.now(UTC))))
    raise typer.Exit(1 if trial.fault else 0)


@commands.command()
def add(
    address: Annotated[str, typer.Argument(help="Any page of the shop, or a feed.")],
    browser: Annotated[bool, typer.Option("--browser", help="Let its scripts run.")] = False,
    data: RunningData = None,
    as_json: AsJson = False,
) -> None:
    """Add a shop to the running society, by its address."""
    say(["add shop", address, *["with browser"] * browser], data, as_json)


def _contents(path: Path) -> bytes:
    try:
        return sys.stdin.buffer.read() if str(path) == "-" else path.expanduser().read_bytes()
    except OSError as error:
        fail(f"cannot open {path}: {error.strerror}")
