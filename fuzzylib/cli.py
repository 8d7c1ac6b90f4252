"""The `fuzzyrules` command. Each subcommand imports what it needs, to start quickly."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from fuzzylib.errors import FuzzyRulesError, explain

app = typer.Typer(
    help="Fuzzy association rules that people can read.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
ConfigFile = Annotated[Path, typer.Argument(help="The config file.")]


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (FuzzyRulesError, OSError) as error:
        typer.echo(f"fuzzyrules: error: {explain(error)}", err=True)
        raise typer.Exit(1) from None


@app.command()
def init(
    data: Annotated[Path, typer.Argument(help="The data file, or a folder of Parquet files.")],
    config: Annotated[Path, typer.Option(help="Where to write the config.")] = Path("config.yaml"),
    given: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="KEY=VALUE",
            help="Settle a key, as in --set layout=table or --set transaction=till,receipt.",
        ),
    ] = None,
) -> None:
    """Look at a data file and write a commented config that runs as it stands."""
    from fuzzylib.proposal.draft import write_config

    with _plain_errors():
        typer.echo(write_config(data, config, given or []))


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run(context: typer.Context, config: ConfigFile = Path("config.yaml")) -> None:
    """Run the workflow on all cores. Further options go to Snakemake."""
    from fuzzylib.workflow import launcher

    options = list(context.args)
    if str(config).startswith("-"):  # No config was named, so this is the first option.
        config, options = Path("config.yaml"), [str(config), *options]
    with _plain_errors():
        status = launcher.run(config, options)
    raise typer.Exit(status)


@app.command()
def prune(
    config: ConfigFile = Path("config.yaml"),
    everything: Annotated[bool, typer.Option("--all", help="Empty the cache.")] = False,
) -> None:
    """Delete the cached intermediates that the config no longer needs. Results stay."""
    from fuzzylib.workflow import launcher

    with _plain_errors():
        status = launcher.run_briefly(config, ["--", "prune_all" if everything else "prune"])
    raise typer.Exit(status)


@app.command()
def snakefile() -> None:
    """Print where the Snakefile is, to import it as a Snakemake module."""
    from fuzzylib.workflow.launcher import PIPELINE

    typer.echo(PIPELINE / "Snakefile")
