"""The commands for the demo, scenarios and benchmarks. Each imports only what it needs."""

from pathlib import Path
from typing import Annotated

import typer

from agents.society import lean
from agents.society.commands import DEMO_HOME, Data, fail
from agents.vendor.modules.hiring import hire_ahead

commands = typer.Typer()
scenario = typer.Typer(help="Play scripted runs of the society.", no_args_is_help=True)
commands.add_typer(scenario, name="scenario")


@commands.command()
def demo(data: Data = DEMO_HOME) -> None:
    """Run the society with five made-up shops and a sample catalogue."""
    hire_ahead()
    lean.trim()
    from agents.society.errors import CannotStart
    from agents.society.folder import DataFolder
    from agents.society.running import run, until_signalled
    from scenarios.market.market import demo_society
    from scenarios.tv.server import with_television

    try:
        launch = with_television(demo_society(DataFolder(data)))
        run(until_signalled(launch, "search coffee", always_link=True))
    except CannotStart as error:
        fail(error)


@scenario.command("list")
def list_scenarios() -> None:
    """Name the scenarios that come with Shopfolk."""
    from scenarios.play.script import shipped, summary

    for name, path in shipped().items():
        typer.echo(f"{name:<18} {summary(path)}")


@scenario.command("run")
def run_scenario(
    name_or_file: str,
    diagram: Annotated[bool, typer.Option("--diagram", help="Draw the agents' messages.")] = False,
) -> None:
    """Play a scenario. Exits with 1 if an expectation fails."""
    from agents.society.errors import CannotStart
    from agents.society.running import run
    from scenarios.play.player import play
    from scenarios.play.script import BadScript, shipped

    path = shipped().get(name_or_file, Path(name_or_file))
    try:
        met = run(play(path, typer.echo, diagrams=diagram))
    except (BadScript, CannotStart) as error:
        fail(error)
    raise typer.Exit(0 if met else 1)


@commands.command()
def bench(
    names: Annotated[list[str] | None, typer.Argument(help="By default, all of them.")] = None,
    inputs: Annotated[
        Path, typer.Option(metavar="DIR", help="Real pages and data, which are not shipped.")
    ] = Path("../shared/data"),
) -> None:
    """Measure the figures that docs/ gives."""
    import importlib
    import pkgutil

    from scenarios import benchmarks

    modules = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
    known = [name.replace("_", "-") for name in modules if not name.startswith("_")]
    if unknown := set(names or ()) - set(known):
        fail(f"there is no benchmark {unknown.pop()}; there are {', '.join(known)}")
    for name in names or known:
        typer.echo(f"\n{name}")
        try:
            module = importlib.import_module(f"{benchmarks.__name__}.{name.replace('-', '_')}")
            for measured, figure in module.run(inputs):
                typer.echo(f"  {measured:<68} {figure}")
        except (FileNotFoundError, ModuleNotFoundError) as missing:
            typer.echo(f"  not run: {missing}")
