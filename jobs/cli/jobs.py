"""The commands that start a job. Each imports its job only when called."""

from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from ratings.errors import RatingsError

from .options import FAILED, exit_by, home_of, parse_date, parse_season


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
    from ..tune import tune_penalty

    home = home_of(ctx)
    settings = read_settings(home)
    with watched(home, settings, "tune"):
        run = tune_penalty(home, settings)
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


def backfill(
    ctx: typer.Context,
    seasons: Annotated[
        list[str],
        typer.Argument(parser=parse_season, metavar="SEASON...", help="Like 2024-25."),
    ],
) -> None:
    """Pull whole seasons from the feed, 2019-20 on. Run it again to resume."""
    from ..backfill import backfill
    from ..runtime.settings import read_settings

    home = home_of(ctx)
    exit_by(backfill(home, read_settings(home), seasons).outcome)


def schedule(ctx: typer.Context) -> None:
    """Run the jobs on their timetable until stopped."""
    from ..runtime.settings import read_settings
    from ..service.process import serve

    home = home_of(ctx)
    serve(home, read_settings(home))


def email(
    ctx: typer.Context,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Write to the outbox what would be sent.")
    ] = False,
) -> None:
    """Send the current report to each reader who has not had it."""
    from contextlib import nullcontext

    from ..mailing import mail_reports
    from ..runtime.settings import read_settings
    from ..service.alerts import watched
    from ..service.mail import MailError

    home = home_of(ctx)
    settings = read_settings(home)
    if not home.database.exists():
        raise RatingsError(f"There is nothing to report in {home.root}. Start with `ratings run`.")
    try:
        with nullcontext() if dry_run else watched(home, settings, "email"):
            run = mail_reports(home, settings, dry_run)
    except MailError as error:
        typer.echo(f"Error: {error}. The next `ratings email` sends what is owed.", err=True)
        raise typer.Exit(FAILED) from None
    exit_by(run.outcome)
