"""`ratings shrink`: shrink a user's own table."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ratings.errors import RatingsError

from .options import Format, FormatOption
from .output import show_frame

if TYPE_CHECKING:
    import polars as pl

ADDED = ("raw", "estimate", "low", "high")
ALIASES = {"name": ["player", "player_name"], "made": ["makes"], "attempts": ["attempted", "att"]}


class Method(StrEnum):
    EMPIRICAL_BAYES = "empirical-bayes"
    JAMES_STEIN = "james-stein"


def shrink(
    file: Annotated[Path, typer.Argument(help="A CSV or Parquet table of name, made, attempts.")],
    method: Annotated[
        Method,
        typer.Option(
            help="empirical-bayes shrinks each row by its attempts, james-stein all alike."
        ),
    ] = Method.EMPIRICAL_BAYES,
    toward: Annotated[
        float | None,
        typer.Option(
            metavar="FRACTION",
            help="For james-stein: a value to shrink toward, such as 0.36.  [default: the mean]",
        ),
    ] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Shrink any table of makes and attempts, adding raw, estimate and a 95% interval."""
    from ratings.models.shooting.shrinkage import empirical_bayes, james_stein

    if toward is not None and method is not Method.JAMES_STEIN:
        raise RatingsError("--toward goes with --method james-stein.")
    table = _read(file)
    shots = table.select("made", "attempts")
    shrunk = james_stein(shots, toward) if method is Method.JAMES_STEIN else empirical_bayes(shots)
    show_frame(table.hstack(shrunk.select(ADDED)), format)


def _read(file: Path) -> "pl.DataFrame":
    import polars as pl

    from ratings.sources.tabular.tables import LINE, read_table, refuse_rows

    schema = pl.Schema({"name": pl.String, "made": pl.Int64, "attempts": pl.Int64})
    table = read_table(
        file, schema, schema, aliases=ALIASES, filled=schema, keep_others=True, numbered=True
    )
    made, attempts = pl.col("made"), pl.col("attempts")
    for column in ("made", "attempts"):
        refuse_rows(file.name, table, pl.col(column) < 0, column, "is negative")
    refuse_rows(file.name, table, made > attempts, "made", "is more than attempts")
    # The user's own columns are kept even when they share a name with ours.
    for name in set(ADDED).intersection(table.columns):
        kept = name
        while kept in table.columns:
            kept = f"given_{kept}"
        table = table.rename({name: kept})
    return table.drop(LINE)
