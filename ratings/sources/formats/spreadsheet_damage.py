"""Undo what a spreadsheet does to play-by-play when it takes text for a time or a date."""

import calendar

import polars as pl

from ..tabular.cells import to_moments
from ..tabular.tables import refuse_rows

MONTHS = {name.lower(): str(number) for number, name in enumerate(calendar.month_abbr) if name}
MINUTES_A_DAY = 24 * 60


def repair_v2(name: str, table: pl.DataFrame) -> pl.DataFrame:
    """`11:42` comes back as a time of day, and a score such as `2 - 3` as a date."""
    written = table["PCTIMESTRING"].drop_nulls().unique()
    if not written.str.contains(r"^\d\d?:\d\d(\.\d+)?$").all():
        clocks = _clocks(written)
        if clocks.is_null().all():
            clock = pl.col("PCTIMESTRING").is_not_null()
            refuse_rows(name, table, clock, "PCTIMESTRING", "is not a game clock such as 11:42")
        # A stray value stays as it is, and spoils only its own game.
        table = table.with_columns(
            pl.col("PCTIMESTRING").replace(written, clocks.fill_null(written))
        )
    # A date does not say which number was whose. The baskets give the score anyway.
    score = pl.col("SCORE")
    table = table.with_columns(pl.when(score.str.contains(r"^\d+ ?- ?\d+$")).then(score))
    for side in ("HOMEDESCRIPTION", "VISITORDESCRIPTION"):  # where 27' is a shot's distance
        if table[side].str.contains("’", literal=True).any():
            table = table.with_columns(pl.col(side).str.replace_all("’", "'"))
    return table


def _clocks(written: pl.Series) -> pl.Series:
    parts = written.str.extract_groups(
        r"(?i)^(?:[-\d/]{8,10}[ T])?(\d\d?):(\d\d(?:\.\d+)?)(?::(\d\d(?:\.\d+)?))? ?(AM|PM)?$"
    ).struct.rename_fields(["first", "second", "third", "half"])
    first, second, third = pl.col("first").cast(pl.Int16), pl.col("second"), pl.col("third")
    minutes = pl.when(pl.col("half").str.to_uppercase() == "AM").then(first % 12).otherwise(first)
    fraction = pl.lit(written).str.replace(",", ".").cast(pl.Float64, strict=False)
    seconds = (fraction * MINUTES_A_DAY).round().cast(pl.Int32, strict=False)
    return (
        parts.struct.unnest()
        .select(
            pl.when((third.cast(pl.Float64) > 0).any() & third.is_not_null())  # 00:11:42
            .then(pl.when(first == 0).then(pl.format("{}:{}", second.str.head(2), third)))
            .when(fraction.is_between(0, 0.5))  # a share of a day
            .then(pl.format("{}:{}", seconds // 60, (seconds % 60).cast(pl.String).str.zfill(2)))
            .otherwise(pl.format("{}:{}", minutes, second))
        )
        .to_series()
    )


def repair_actions(name: str, table: pl.DataFrame) -> pl.DataFrame:
    """Edit times and free throws' subtypes, spelled as the feed spells them."""
    if not table["edited"].str.contains(r"T.*Z$").all():
        table = table.with_columns(to_moments(table["edited"]).dt.to_string("%Y-%m-%dT%H:%M:%SZ"))
    return _repair_trips(table)


def _repair_trips(table: pl.DataFrame) -> pl.DataFrame:
    """A free throw's `1 of 2` comes back as 2 January or 1 February, which mean the same."""
    subtype = pl.col("subType")
    damaged = (pl.col("actionType") == "freethrow") & ~subtype.str.contains(" of ", literal=True)
    written = table.filter(damaged)["subType"].unique()
    if written.is_empty():
        return table
    numbers = (
        written.str.to_lowercase()
        .str.replace_many(MONTHS)
        .str.extract_all(r"\b0?[1-3]\b")
        .cast(pl.List(pl.Int8))
    )
    trip = pl.format("{} of {}", numbers.list.min(), numbers.list.max())
    trips = pl.select(pl.when(numbers.list.len() == 2).then(trip).otherwise(written)).to_series()
    return table.with_columns(
        pl.when(damaged).then(subtype.replace(written, trips)).otherwise(subtype)
    )
