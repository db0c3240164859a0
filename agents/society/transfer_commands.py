"""The commands that move watches into a running society, and out of it."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from agents.society.commands import AsJson, RunningData, fail, running_folder

commands = typer.Typer()


@commands.command("import")
def import_file(
    file: Annotated[Path, typer.Argument(help="A list, CSV, xlsx, export or backup.")],
    preview: Annotated[bool, typer.Option("--preview", help="Add nothing.")] = False,
    data: RunningData = None,
    as_json: AsJson = False,
) -> None:
    """Import watches from a list, a spreadsheet, an export or a changedetection.io backup."""
    from agents.society.client import NoResult, call

    folder = running_folder(data)
    try:
        job = call(folder, "POST", f"/api/import/file?preview={preview}", file.read_bytes())
        path = f"/api/import?number={job['id']}&limit=1000"
        while job["state"] in ("reading", "adding"):
            typer.echo(job["summary"], err=True)
            job = call(folder, "GET", f"{path}&wait=2")
        while job["next"]:
            page = call(folder, "GET", f"{path}&cursor={job['next']}")
            job["items"] += page["items"]
            job["next"] = page["next"]
    except OSError as error:
        fail(f"cannot read {file}: {error.strerror}")
    except NoResult as error:
        fail(error)
    typer.echo(json.dumps(job, ensure_ascii=False) if as_json else _report(job))
    if job["state"] == "failed":
        raise typer.Exit(1)


@commands.command()
def export(
    file: Annotated[Path, typer.Argument(help="A .json or .csv file to make.")] = Path("-"),
    history: Annotated[bool, typer.Option("--history", help="Prices, as CSV.")] = False,
    data: RunningData = None,
) -> None:
    """Export watches with their history as JSON, or either as CSV. Without a file, print it."""
    from agents.society.client import NoResult, call

    name = "watches.csv" if file.suffix.lower() == ".csv" else "shopfolk.json"
    if history or file.name == "history.csv":
        name = "history.csv"
    try:
        content = call(running_folder(data), "GET", f"/api/export?name={name}")["text"].encode()
        if file == Path("-"):
            typer.echo(content, nl=False)
        else:
            with file.open("xb") as out:
                out.write(content)
    except OSError as error:
        fail(f"cannot write {file}: {error.strerror}")
    except NoResult as error:
        fail(error)


def _report(job: dict[str, Any]) -> str:
    sample = job["sample"] if job["state"] == "preview" else ()
    lines = [" · ".join(filter(None, row)) for row in sample]
    lines += [f"Skipped {row['row']}: {row['reason']}: {row['text']}" for row in job["items"]]
    return "\n".join([*lines, *job["notes"], job["summary"]])
