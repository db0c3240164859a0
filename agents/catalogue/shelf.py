"""The catalogues on offer, kept up with their files and feeds."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from difflib import get_close_matches
from pathlib import Path

from agents.catalogue.forest import Forest
from agents.catalogue.products.exports import plain_table
from agents.catalogue.products.offers import table_of_offers
from agents.catalogue.recipes import edition_text
from agents.catalogue.store import catalogues
from agents.catalogue.store.catalogues import Entry
from agents.runtime.database import Database
from agents.runtime.tables import MAX_BYTES, BadTable, Table, read_table
from behaviours.errors import Refused, Setback
from behaviours.registration import providers
from behaviours.request import request
from behaviours.sourcing import shop_names
from behaviours.switchboard import Switchboard
from ontology.catalogue import AddCatalogue, ShowStock
from ontology.content import one_line
from ontology.roles import name_of
from ontology.sourcing import SHOP_SERVICE, Findings

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
LONGEST_DOWNLOAD = timedelta(seconds=100)


class Shelf:
    def __init__(
        self, folder: Path, database: Database, board: Switchboard, forest: Forest
    ) -> None:
        self._folder = folder
        self._database = database
        self._board = board
        self._forest = forest
        self._scanning = asyncio.Lock()
        self.entries: dict[str, Entry] = {}

    async def scan(self) -> None:
        """Reads the files that are new or changed, and drops those that are gone."""
        async with self._scanning:
            self.entries = await self._database.run(catalogues.entries)
            files = await asyncio.to_thread(_files, self._folder)
            for name, (path, stamp) in files.items():
                if (entry := self.entries.get(name, Entry(name, "file"))).stamp != stamp:
                    entry = replace(entry, source="file", stamp=stamp)
                    await self._renew(entry, asyncio.to_thread(_file_table, path))
            for name, entry in list(self.entries.items()):
                if entry.source == "file" and name not in files:
                    await self._change(catalogues.remove, name)

    async def refresh_feeds(self) -> None:
        """Once a day."""
        today = str(self._board.clock.now().date())
        for entry in list(self.entries.values()):
            if entry.source == "shop" and entry.stamp != today:
                await self._renew(replace(entry, stamp=today), self._feed(entry.name))

    async def add(self, asked: AddCatalogue) -> None:
        await self.scan()
        name, today = plain_name(asked.name), str(self._board.clock.now().date())
        before = self._not_a_file(self.entries.get(name) or Entry(name, "upload"))
        try:
            if asked.csv is None:
                await self._stock(
                    replace(before, source="shop", stamp=today), await self._feed(name)
                )
            else:
                table = await asyncio.to_thread(_table, asked.csv.encode(errors="replace"))
                await self._stock(replace(before, source="upload"), table)
        except BadTable as error:
            raise Refused("invalid", f"{name}: {error}") from None

    async def remove(self, name: str) -> None:
        await self.scan()
        await self._change(catalogues.remove, self._not_a_file(self._named(name)).name)

    async def find(self, name: str | None) -> tuple[str, str]:
        """The catalogue's own name, and its edition."""
        await self.scan()
        if (entry := self._named(name)).edition is None:
            raise Refused("invalid", f"{entry.name} cannot be read: {entry.fault}")
        return entry.name, entry.edition

    def _named(self, name: str | None) -> Entry:
        if not self.entries:
            where = "put a CSV or xlsx file in the data folder's catalogues folder, or search first"
            raise Refused("not-found", f"there is no catalogue; {where}")
        wanted = plain_name(name or "")
        fitting = [wanted] if wanted in self.entries else [n for n in self.entries if wanted in n]
        if len(fitting) != 1:
            near = fitting or get_close_matches(wanted, self.entries) or self.entries
            raise Refused("not-found", f"say which catalogue: {', '.join(near)}")
        return self.entries[fitting[0]]

    def _not_a_file(self, entry: Entry) -> Entry:
        if entry.source == "file":
            raise Refused(
                "conflict", f"{entry.name} is a file in the catalogues folder; change that"
            )
        return entry

    async def _renew(self, entry: Entry, table: Awaitable[Table]) -> None:
        """A version that cannot be read leaves the one before in use."""
        try:
            await self._stock(entry, await table)
        except (BadTable, OSError, Setback) as error:
            fault = error.strerror if isinstance(error, OSError) else str(error)
            await self._change(catalogues.save, replace(entry, fault=fault))

    async def _stock(self, entry: Entry, table: Table) -> None:
        earlier = await self._forest.edition(entry.edition) if entry.edition else None
        text, products = await asyncio.to_thread(edition_text, table, earlier)
        await self._change(catalogues.save, replace(entry, fault=None, products=products), text)

    async def _change(self, work: Callable[..., None], *values: object) -> None:
        await self._database.run(work, *values)
        self.entries = await self._database.run(catalogues.entries)

    async def _feed(self, name: str) -> Table:
        shops = shop_names(await providers(self._board, SHOP_SERVICE))
        vendor = next((address for address in shops if plain_name(shops[address]) == name), None)
        if vendor is None:
            raise Refused("not-found", f'there is no shop named {name}; say "shops" to see them')
        stock = await request(self._board, name_of(vendor), ShowStock(), Findings, LONGEST_DOWNLOAD)
        return await asyncio.to_thread(table_of_offers, stock.offers)


def plain_name(name: str) -> str:
    return one_line(name.casefold().replace("_", " ").replace("-", " "))


def _files(folder: Path) -> dict[str, tuple[Path, str]]:
    """Of two files with one name, the later. Editors keep their drafts under . and ~."""
    found = []
    for path in folder.glob("[!.~]*"):
        with suppress(OSError):
            if path.suffix.lower() in SUFFIXES and path.is_file():
                found.append((path.stat().st_mtime_ns, path.stat().st_size, path))
    return {plain_name(path.stem): (path, f"{time} {size}") for time, size, path in sorted(found)}


def _file_table(path: Path) -> Table:
    with path.open("rb") as file:
        return _table(file.read(MAX_BYTES + 1))


def _table(content: bytes) -> Table:
    return plain_table(read_table(content))
