import typer

commands = typer.Typer(help="Run a learner on recorded data.", no_args_is_help=True)
