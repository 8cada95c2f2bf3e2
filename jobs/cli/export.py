"""The commands that write ratings out for other tools."""

from pathlib import Path
from typing import Annotated

import typer

from ratings.errors import RatingsError

from .options import Format, home_of, parse_season
from .output import show

export = typer.Typer(help="Write ratings out for other tools.", no_args_is_help=True)


@export.command()
def preseason(
    ctx: typer.Context,
    season: Annotated[str, typer.Argument(parser=parse_season, metavar="SEASON")],
) -> None:
    """Print a CSV of season,nba_id,rating, made only from games before SEASON."""
    from ratings.models.forecast.preseason import ratings, seasons_used
    from ratings.warehouse.connection import open_published
    from ratings.warehouse.history import read_history

    seasons = seasons_used(season)
    with open_published(home_of(ctx).database) as con:
        earlier = read_history(con, seasons)
    table = ratings(earlier, season)
    if table.is_empty():
        raise RatingsError(
            f"Nobody can be rated for {season}: there are no games of {seasons[0]} to "
            f"{seasons[-1]} and no player list that reaches it. Add them with `ratings import`."
        )
    if seasons[-1] not in earlier.games["season"]:
        typer.echo(f"No games of {seasons[-1]} are stored, so these ratings lack them.", err=True)
    show(table.columns, table.iter_rows(), Format.CSV)


@export.command()
def coefficients(
    ctx: typer.Context, file: Annotated[Path, typer.Argument(metavar="FILE", dir_okay=False)]
) -> None:
    """Refit the forecast's coefficients to the stored seasons, and write them to a CSV file."""
    from ratings.models.forecast.training import train
    from ratings.warehouse.connection import open_published
    from ratings.warehouse.history import read_history

    with open_published(home_of(ctx).database) as con:
        history = read_history(con)
    sets = train(history)
    file.write_text(sets.write_csv(), encoding="utf-8")
    typer.echo(f"Wrote coefficients with cut-offs up to {sets['cutoff'].sort()[-1]} to {file}.")
