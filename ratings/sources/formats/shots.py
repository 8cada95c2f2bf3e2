"""A user's own table of makes and attempts."""

from pathlib import Path
from typing import Annotated

import polars as pl

from ..tabular.tables import LINE, read_table, refuse_rows

SHOTS = pl.Schema({"name": pl.String, "made": pl.Int64, "attempts": pl.Int64})
ALIASES = {"name": ["player", "player_name"], "made": ["makes"], "attempts": ["attempted", "att"]}


def read_shots(path: Path) -> Annotated[pl.DataFrame, SHOTS]:
    """The file's other columns are kept."""
    table = read_table(
        path, SHOTS, SHOTS, aliases=ALIASES, filled=SHOTS, keep_others=True, numbered=True
    )
    for column in ("made", "attempts"):
        refuse_rows(path.name, table, pl.col(column) < 0, column, "is negative")
    refuse_rows(
        path.name, table, pl.col("made") > pl.col("attempts"), "made", "is more than attempts"
    )
    return table.drop(LINE)
