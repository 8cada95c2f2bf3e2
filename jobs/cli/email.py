"""`ratings email`."""

from typing import Annotated

import typer

from ratings.errors import RatingsError

from .options import FAILED, exit_by, home_of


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
