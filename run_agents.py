"""The `shopfolk` command."""

import typer

import agents.society.commands
import agents.society.shop_commands
import agents.society.transfer_commands
import scenarios.commands
import scenarios.evaluation.commands

app = typer.Typer(
    help="A private shopping assistant, run by a society of agents.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.add_typer(agents.society.commands.commands)
app.add_typer(agents.society.shop_commands.commands)
app.add_typer(agents.society.transfer_commands.commands)
app.add_typer(scenarios.commands.commands)
app.add_typer(scenarios.evaluation.commands.commands, name="evaluate")


def main() -> None:
    app(prog_name="shopfolk")


if __name__ == "__main__":
    main()
