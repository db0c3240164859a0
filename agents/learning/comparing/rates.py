"""Where rate tables come from: files in the data folder, the owner, and the ECB when asked."""

import asyncio
from datetime import date, timedelta
from functools import lru_cache
from pathlib import Path

from w3lib.encoding import html_to_unicode

from agents.learning import store
from agents.learning.comparing.rate_files import read_rates
from agents.learning.settings import LearningSettings
from agents.runtime.database import Database
from agents.runtime.jobs import job
from agents.runtime.outbound import Outbound
from agents.runtime.settings import NetworkSettings
from agents.runtime.web_request import Request
from behaviours.clock import Clock
from behaviours.errors import Failed, Refused
from ontology.comparing import MAX_TABLE_LENGTH, Rates, RateTable

_SUFFIXES = (".csv", ".tsv", ".txt", ".xml")


class RateDesk:
    def __init__(
        self,
        database: Database,
        clock: Clock,
        settings: LearningSettings,
        folder: Path,
        network: NetworkSettings,
    ) -> None:
        self._database = database
        self._clock = clock
        self._settings = settings
        self._folder = folder
        self._network = network
        self._given: RateTable | None = None

    async def open(self) -> None:
        self._given = await self._database.run(store.rate_table)

    async def current(self) -> Rates:
        """The newest table, unless it is stale. Files are read anew, so edits count at once."""
        today = self._clock.now().date()
        tables, problems = await asyncio.to_thread(_in_folder, self._folder, today)
        table = max(filter(None, [self._given, *tables]), key=lambda t: t.day, default=None)
        if table and (today - table.day).days > self._settings.rates_max_age_days:
            problems.append(f"the rates of {table.day} ({table.source}) are too old to use")
            table = None
        return Rates(table=table, problems=tuple(problems))

    async def give(self, text: str, source: str) -> Rates:
        table = _not_after(self._clock.now().date(), read_rates(text, source))
        await self._database.run(store.save_rate_table, table)
        self._given = table
        rates = await self.current()
        if rates.table in (None, table):
            return rates
        passed = f"the table of {table.day} is kept, but a newer one is in use"
        return Rates(table=rates.table, problems=(*rates.problems, passed))

    async def fetch(self, *, private: bool) -> Rates:
        try:
            async with Outbound(self._network) as outbound, job(private=private):
                response = await outbound.send(Request(self._settings.rates_url))
        except Failed as error:
            why = error.reason.text.replace("the shop", "it")
            raise Failed(error.reason.code, f"no rates from the ECB: {why}") from None
        if response.status != 200:
            raise Failed("http-error", f"no rates from the ECB: it answered {response.status}")
        return await self.give(_text(response.body), "ECB")


def _in_folder(folder: Path, today: date) -> tuple[list[RateTable], list[str]]:
    tables, problems = [], []
    for path in sorted(folder.iterdir()):
        if (
            path.name.lower().startswith(("rates", "eurofxref"))
            and path.suffix.lower() in _SUFFIXES
        ):
            try:
                with path.open("rb") as file:
                    saved = file.read(4 * MAX_TABLE_LENGTH + 8)  # enough to be seen as too long
                tables.append(_not_after(today, _from_file(saved, path.name)))
            except (Refused, OSError) as error:
                problems.append(f"{path.name}: {getattr(error, 'strerror', error)}")
    return tables, problems


@lru_cache(maxsize=8)
def _from_file(saved: bytes, name: str) -> RateTable:
    return read_rates(_text(saved), name)


def _text(saved: bytes) -> str:
    return html_to_unicode(None, saved)[1]


def _not_after(today: date, table: RateTable) -> RateTable:
    """A mistyped year would otherwise never grow stale. One day is allowed for time zones."""
    if table.day > today + timedelta(days=1):
        raise Refused("invalid", f"the rate table's date, {table.day}, is in the future")
    return table
