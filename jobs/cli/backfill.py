"""The command that pulls whole seasons from the feed."""

from typing import Annotated

import typer

from .options import exit_by, home_of, parse_season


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
