"""Someone else's preseason ratings, to be scored beside ours."""

from pathlib import Path

import polars as pl

from ...errors import RatingsError
from ...league import FIRST_SEASON, season_name
from ..tabular.tables import LINE, read_table, refuse_rows

RATINGS = pl.Schema({"season": pl.String, "nba_id": pl.Int32, "rating": pl.Float64})
ALIASES = {"nba_id": ["player_id", "person_id"]}
# 2024-25, 2024/25 and 2024-2025. A bare year is refused: some mean the first, and some the last.
SEASON = r"^(\d{4})\s*[-–/]\s*(\d{2}|\d{4})$"
LARGEST_RATING = 1000  # points per 100 possessions; the best players are near 10


def read_ratings(path: Path) -> pl.DataFrame:
    """`season, nba_id, rating`, with one row for each. A row with no rating rates nobody."""
    rows = read_table(
        path, RATINGS, RATINGS, aliases=ALIASES, filled=["season", "nba_id"], numbered=True
    ).drop_nulls("rating")
    if rows.is_empty():
        raise RatingsError(f"{path} holds no ratings.")
    first, last = (
        pl.col("season").str.extract(SEASON, n).cast(pl.Int32, strict=False) for n in (1, 2)
    )
    is_season = (first >= FIRST_SEASON) & ((last == first + 1) | (last == (first + 1) % 100))
    name = str(path)
    refuse_rows(name, rows, ~is_season.fill_null(False), "season", "is not written like 2024-25")
    too_large = ~(pl.col("rating").abs() <= LARGEST_RATING)
    refuse_rows(name, rows, too_large, "rating", "cannot be points per 100 possessions")
    rows = rows.with_columns(season=first).unique(
        RATINGS.names(), keep="first", maintain_order=True
    )
    again = ~pl.struct("season", "nba_id").is_first_distinct()
    refuse_rows(name, rows, again, "nba_id", "already has another rating for that season")
    names = {year: season_name(year) for year in rows["season"].unique()}
    return rows.with_columns(pl.col("season").replace_strict(names)).drop(LINE)
