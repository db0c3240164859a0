"""The commands that evaluate learners. Each imports only what it needs."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from agents.society.commands import fail

commands = typer.Typer(help="Run a learner on recorded data.", no_args_is_help=True)


class Ranker(StrEnum):
    TASTE = "taste"
    TEMPERATURE = "temperature"


@commands.command()
def ranking(
    csv: Annotated[Path, typer.Argument(help="person, round, chosen or rating, and attributes.")],
    learner: Ranker = Ranker.TASTE,
    shared: Annotated[bool, typer.Option("--shared", help="Learn from earlier people.")] = False,
    scores: Annotated[Path | None, typer.Option(metavar="OUT", help="A score per row.")] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="The curve, as SVG.")] = None,
) -> None:
    """Replay recorded choices: score each round, then learn from it."""
    from agents.learning.taste import Taste
    from agents.learning.temperatures import Temperatures
    from agents.runtime.tables import MAX_BYTES, BadTable, read_table
    from scenarios.evaluation.choices import read_choices
    from scenarios.evaluation.plot import rho_chart
    from scenarios.evaluation.ranking import alone, replay, report, together

    if shared and learner is Ranker.TEMPERATURE:
        typer.echo("shopfolk: the temperatures share nothing, so each learns alone", err=True)
    tastes = together() if shared else alone(Taste)
    try:
        with csv.open("rb") as file:
            choices = read_choices(read_table(file.read(MAX_BYTES + 1)))
        result = replay(choices, tastes if learner is Ranker.TASTE else alone(Temperatures))
        if scores:
            column = "".join(f"{score!r}\n" for _, score in sorted(result.scores.items()))
            scores.write_text("score\n" + column, "utf-8")
        if plot:
            curves = {learner.value: result.curve()}
            curves[Ranker.TEMPERATURE.value] = replay(choices, alone(Temperatures)).curve()
            plot.write_text(rho_chart(curves), "utf-8")
    except BadTable as error:
        fail(f"{csv}: {error}")
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}")
    for measured, figure in report(choices, result):
        typer.echo(f"{measured:<42} {figure}")


class TreeMethod(StrEnum):
    SHORTEST = "shortest"
    PAPER = "paper"


@commands.command()
def catalogue(
    csv: Annotated[Path, typer.Argument(help="A product in each row.")],
    attributes: Annotated[str, typer.Option(metavar="A,B,...", help="By default, all.")] = "",
    popularity: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A weight per row.")
    ] = None,
    method: TreeMethod = TreeMethod.SHORTEST,
    paths: Annotated[Path | None, typer.Option(metavar="OUT", help="Answers per row.")] = None,
    pmml: Annotated[Path | None, typer.Option(metavar="FILE", help="The tree, as PMML.")] = None,
) -> None:
    """Build a personal catalogue, and count the turns to each product."""
    from agents.runtime.tables import BadTable
    from scenarios.evaluation.catalogue import evaluate

    wanted = [name.strip().casefold() for name in attributes.split(",") if name.strip()]
    try:
        figures = evaluate(csv, wanted, popularity, method, paths, pmml)
    except BadTable as error:
        fail(f"{csv}: {error}")
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}")
    for measured, figure in figures:
        typer.echo(f"{measured:<42} {figure}")


class Predictor(StrEnum):
    MIXER = "mixer"
    Q_LEARNING = "q-learning"
    EPSILON_GREEDY = "epsilon-greedy"


@commands.command()
def navigation(
    csv: Annotated[Path, typer.Argument(help="user, session and action, in time order.")],
    learner: Predictor = Predictor.MIXER,
    shared: Annotated[bool, typer.Option("--shared", help="Learn from earlier users.")] = False,
    predictions: Annotated[Path | None, typer.Option(metavar="OUT", help="One per row.")] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Rewards, as SVG.")] = None,
) -> None:
    """Replay recorded presses: predict each, then learn it."""
    from csv import writer

    from agents.runtime.tables import MAX_BYTES, BadTable, read_table
    from scenarios.evaluation import navigation, rewards

    if shared and learner is not Predictor.MIXER:
        typer.echo(f"shopfolk: {learner} shares nothing, so each user is learned alone", err=True)
    try:
        with csv.open("rb") as file:
            rows = navigation.read_presses(read_table(file.read(MAX_BYTES + 1)))
        result = navigation.replay(rows, navigation.newcomers(learner, shared))
        if predictions:
            with predictions.open("w", encoding="utf-8", newline="") as out:
                writer(out, lineterminator="\n").writerows(navigation.predictions(result))
        if plot:
            plot.write_text(rewards.reward_chart(rewards.reward_curves(rows)), "utf-8")
    except BadTable as error:
        fail(f"{csv}: {error}")
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}")
    for measured, figure in navigation.report(rows, result):
        typer.echo(f"{measured:<42} {figure}")
