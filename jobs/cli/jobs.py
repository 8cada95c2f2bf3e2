"""The commands that write to a home."""

from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from .options import exit_by, home_of, parse_date


def demo(ctx: typer.Context) -> None:
    """Run the nightly job on a simulated league, in ./ratings-demo, with no network."""
    from ..demo import demo
    from ..runtime.settings import read_settings

    home = home_of(ctx, default="ratings-demo")
    demo(home, read_settings(home))
    typer.echo(f"\nOpen {home.site / 'index.html'}, or try: ratings --home {home.root} top")


def run(
    ctx: typer.Context,
    as_of: Annotated[
        date | None,
        typer.Option(parser=parse_date, metavar="DATE", help="Use only games up to this date."),
    ] = None,
    offline: Annotated[bool, typer.Option("--offline", help="Skip the pull.")] = False,
) -> None:
    """The nightly job: pull, rebuild, refit, snapshot, publish."""
    from ..nightly import nightly
    from ..runtime.settings import read_settings
    from ..service.alerts import watched

    home = home_of(ctx)
    settings = read_settings(home)
    with watched(home, settings, "run"):
        run = nightly(home, settings, as_of, offline)
    exit_by(run.outcome)


def import_files(
    ctx: typer.Context,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="In any order.")],
) -> None:
    """Load files, archives or folders. A file's columns say what it is."""
    from ..importing import import_files

    exit_by(import_files(home_of(ctx), paths).outcome)


def tune(ctx: typer.Context) -> None:
    """The weekly job: cross-validate and store λ."""
    from ..runtime.settings import read_settings
    from ..service.alerts import watched
    from ..weekly import weekly

    home = home_of(ctx)
    settings = read_settings(home)
    with watched(home, settings, "tune"):
        run = weekly(home, settings)
    exit_by(run.outcome)


def replay(
    ctx: typer.Context,
    first: Annotated[date, typer.Argument(parser=parse_date, metavar="FROM")],
    last: Annotated[date, typer.Argument(parser=parse_date, metavar="TO")],
) -> None:
    """Make snapshots for past dates, each from the games played by then."""
    from ..replay import replay
    from ..runtime.settings import read_settings

    home = home_of(ctx)
    exit_by(replay(home, read_settings(home), first, last).outcome)


def rebuild(ctx: typer.Context) -> None:
    """Derive every game again from its stored play-by-play, with no network."""
    from ..runtime.job import job
    from ..steps.rebuild import rebuild_games

    home = home_of(ctx)
    with job(home, "rebuild") as run:
        rebuild_games(run, home, everything=True)
    exit_by(run.outcome)


def restore(
    ctx: typer.Context,
    backup: Annotated[Path | None, typer.Argument(help="By default the latest backup.")] = None,
) -> None:
    """Bring back a backup of the database, and publish it."""
    from ..restore import restore
    from ..runtime.settings import read_settings

    home = home_of(ctx)
    exit_by(restore(home, read_settings(home), backup).outcome)
