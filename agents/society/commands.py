"""The commands that start a society and talk to one. Each imports only what it needs."""

import json
import re
from pathlib import Path
from typing import Annotated, NoReturn

import typer
from platformdirs import user_data_path

from agents.society import lean
from agents.vendor.modules.hiring import hire_ahead

HOME = user_data_path("shopfolk", appauthor=False)
DEMO_HOME = user_data_path("shopfolk-demo", appauthor=False)

Data = Annotated[Path, typer.Option("--data", metavar="DIR", help="The data folder.")]
RunningData = Annotated[
    Path | None,
    typer.Option("--data", metavar="DIR", help="The data folder; by default, the one in use."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]

commands = typer.Typer()
# So that "-decaf" is a word of the search and not an unknown option.
_FREE_WORDS = {"ignore_unknown_options": True}


def fail(cause: object) -> NoReturn:
    typer.echo(f"shopfolk: {cause}", err=True)
    raise typer.Exit(1)


def running_folder(data: Path | None) -> Path:
    """Of two that look in use, the later: a crash leaves access.json behind."""
    in_use = [path for home in (HOME, DEMO_HOME) if (path := home / "access.json").exists()]
    if data or not in_use:
        return (data or HOME).expanduser()
    return max(in_use, key=lambda path: path.stat().st_mtime).parent


@commands.command()
def start(
    data: Data = HOME,
    only: Annotated[str, typer.Option(metavar="ROLE,...", help="Run only these roles.")] = "",
) -> None:
    """Run the society until SIGINT or SIGTERM."""
    if (not only or "vendor" in only) and any(data.expanduser().glob("shops/*.xml")):
        hire_ahead()
    lean.trim()
    from agents.society.errors import CannotStart
    from agents.society.folder import DataFolder
    from agents.society.launcher import Society
    from agents.society.running import run, until_signalled
    from agents.society.settings import load_settings
    from ontology.roles import USUAL_ROLES, Role

    names = only.lower().replace(",", " ").split()
    if unknown := [name for name in names if name not in list(Role)]:
        fail(f"there is no role {unknown[0]}; the roles are {', '.join(Role)}")
    folder = DataFolder(data)
    try:
        settings = load_settings(folder.settings)
        usual = [Role.PRIVACY] if settings.door.account else USUAL_ROLES
        roles = set(map(Role, names or usual))
        run(until_signalled(Society(folder, settings, roles=roles), "help"))
    except CannotStart as error:
        fail(error)


@commands.command()
def key(role: Annotated[str, typer.Argument(help="relay or gateway")], data: Data = HOME) -> None:
    """Print the address and public key that an own door pins."""
    from agents.society.errors import CannotStart
    from agents.society.folder import DataFolder
    from agents.society.mixing import card_of
    from agents.society.settings import load_settings
    from ontology.roles import Role

    if role.lower() not in (Role.RELAY, Role.GATEWAY):
        fail(f"only relay and gateway have a key, not {role}")
    folder = DataFolder(data)
    try:
        typer.echo(card_of(folder, load_settings(folder.settings), Role(role.lower())))
    except CannotStart as error:
        fail(error)


@commands.command()
def login(data: RunningData = None) -> None:
    """Print a link that logs in to the web app, once."""
    say(["login"], data)


@commands.command(context_settings=_FREE_WORDS)
def search(
    words: Annotated[list[str], typer.Argument(help="As in chat: coffee under 20 -decaf")],
    data: RunningData = None,
    as_json: AsJson = False,
) -> None:
    """Search all shops, through the running society."""
    say(["search", *words], data, as_json)


@commands.command(context_settings=_FREE_WORDS)
def say(
    words: Annotated[list[str], typer.Argument(help="Such as: open 3")],
    data: RunningData = None,
    as_json: AsJson = False,
) -> None:
    """Give the running society any chat command."""
    from agents.society.client import NoResult, call

    if options := [word for word in words if re.fullmatch(r"--[a-z]\S*", word)]:
        fail(f"there is no option {options[0]}; there are --data and --json")
    try:
        answer = call(running_folder(data), "POST", "/api/commands", {"text": " ".join(words)})
    except NoResult as error:
        fail(error)
    typer.echo(json.dumps(answer["data"], ensure_ascii=False) if as_json else answer["text"])
