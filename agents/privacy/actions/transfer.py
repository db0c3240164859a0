"""Importing and exporting watches."""

import asyncio
from contextlib import suppress
from typing import Annotated, Any

from pydantic import Field

from agents.privacy import levels
from agents.privacy.actions.declaration import Arguments, Caller, Command, ListArguments, action
from agents.privacy.results import Block, Result, Table
from agents.privacy.transfer.importer import SAMPLE, Import
from agents.privacy.transfer.listing import FileName, exported
from agents.privacy.wording import counted, money, wish_text
from agents.runtime.inspection import span
from behaviours.errors import Refused
from ontology.watching import WatchPlan

Wait = Annotated[float, Field(ge=0, le=600, description="Seconds to wait for it to come to rest.")]
WAIT = 5
FITS_IN_CHAT = 15_000


class StartArguments(Arguments):
    content: bytes = Field(description="The text of a list, a CSV file or an export.")
    preview: bool = Field(False, description="Add nothing until the import is confirmed.")
    wait: Wait = WAIT


class ImportArguments(ListArguments):
    number: int | None = Field(None, description="The import's id; by default, the latest.")
    wait: Wait = 0


class ExportArguments(Arguments):
    name: FileName = "shopfolk.json"


def _pasted(words: str) -> dict[str, Any]:
    """Some clients send a list as one line, so each address after a space starts a row."""
    if not words:
        raise Refused("invalid", "paste addresses after it, or run: shopfolk import FILE")
    return {"content": words if "\n" in words else words.replace(" http", "\nhttp")}


@action(
    "POST /api/import",
    Command(
        "import LIST",
        "Preview a pasted list of addresses, one a line, with any targets",
        lambda words: _pasted(words) | {"preview": True},
    ),
)
async def start_import(caller: Caller, arguments: StartArguments) -> Result:
    """Imports watches. Those that exist are left as they are. A long import goes on afterwards."""
    await levels.before_watching(caller.agent.database, caller.board, caller.persona)
    job = caller.agent.importer.begin(caller.persona, arguments.content, arguments.preview)
    await _wait(job, arguments.wait)
    if job.state == "failed" and not job.rows:
        raise Refused("invalid", job.problem or "")
    return _shown(job, ListArguments())


@action(
    "POST /api/import/confirm",
    Command("confirm import", "Add what the preview showed", aliases=("import confirm",)),
)
async def confirm_import(caller: Caller, arguments: ImportArguments) -> Result:
    """Adds the watches of an import that was previewed."""
    job = caller.agent.importer.find(caller.persona, arguments.number)
    caller.agent.importer.confirm(caller.persona, job)
    await _wait(job, arguments.wait if "wait" in arguments.model_fields_set else WAIT)
    return _shown(job, arguments)


@action("GET /api/import", Command("import status", "Show how far the import is"))
async def show_import(caller: Caller, arguments: ImportArguments) -> Result:
    """An import's progress. `items` are the rows skipped, each with its reason."""
    job = caller.agent.importer.find(caller.persona, arguments.number)
    await _wait(job, arguments.wait)
    return _shown(job, arguments)


def _file_name(words: str) -> dict[str, Any]:
    names = {"history": "history.csv", "json": "shopfolk.json"}
    return {"name": next((n for word, n in names.items() if word in words.lower()), "watches.csv")}


@action(
    "GET /api/export",
    Command("export [WHAT]", "Your watches as CSV; or: export history, export json", _file_name),
)
async def export(caller: Caller, arguments: ExportArguments) -> Result:
    """A file's text. shopfolk.json holds watches and history, and imports back whole."""
    name = arguments.name
    text = await exported(caller.board, caller.persona, name)
    media_type = "text/csv" if name.endswith(".csv") else "application/json"
    too_long = f"That is too long for a message. Run: shopfolk export {name}"
    lines = text.lstrip("\ufeff").splitlines() if len(text) <= FITS_IN_CHAT else [too_long]
    return Result(lines, {"name": name, "media_type": media_type, "text": text})


async def _wait(job: Import, seconds: float) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(job.at_rest.wait(), seconds)


def _shown(job: Import, asked: ListArguments) -> Result:
    skipped, cursor = asked.page(job.skipped)
    counts = ("id", "state", "problem", "rows", "new", "prices", "added", "notes")
    data: dict[str, Any] = {name: getattr(job, name) for name in counts} | {
        "summary": _summary(job),
        "sample": list(map(_plan_row, job.sample)),
        "skipped": len(job.skipped),
        "items": [dict(zip(("row", "text", "reason"), row, strict=True)) for row in skipped],
        "next": cursor,
    }
    blocks: list[Block] = [data["summary"], *job.notes]
    if job.state == "preview":
        blocks.append(Table(("What", "Address", "Terms"), data["sample"]))
    if skipped:
        more = f", the first {SAMPLE}" if len(skipped) > SAMPLE else ""
        blocks += [f"Skipped{more}:", Table(("Row", "Text", "Why"), skipped[:SAMPLE])]
    if job.state == "preview":
        blocks.append('Say "confirm import" to add them.')
    elif not job.at_rest.is_set():
        blocks.append('Say "import status" to see how far it is.')
    return Result(blocks, data)


def _summary(job: Import) -> str:
    def watches(count: int) -> str:
        return f"{count:,} watch{'es' * (count != 1)}"

    prices = f" with {counted(job.prices, 'past price')}" if job.prices else ""
    skipped = counted(len(job.skipped), "row")
    return {
        "reading": "Reading the file.",
        "preview": f"This would add {watches(job.new)}{prices}, and skip {skipped}.",
        "adding": f"Added {job.added:,} of {watches(job.new)} so far.",
        "done": f"Added {watches(job.added)}{prices}, and skipped {skipped}.",
        "failed": f"The import stopped after {watches(job.added)}: {job.problem}.",
    }[job.state]


def _plan_row(plan: WatchPlan) -> tuple[str, str, str]:
    terms = plan.terms
    details = (
        terms.below is not None and f"under {money(terms.below, terms.currency)}",
        terms.drop_percent is not None and f"drops of {terms.drop_percent:f}%",
        terms.every and f"every {span(terms.every)}",
        terms.until and f"until {terms.until:%Y-%m-%d}",
        terms.paused and "paused",
    )
    what = terms.title or (wish_text(plan.wish) if plan.wish else "")
    return what, " ".join(plan.urls), ", ".join(d for d in details if isinstance(d, str))


ACTIONS = (start_import, confirm_import, show_import, export)
