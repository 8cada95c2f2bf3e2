"""Where each possession ends.

A possession is an unbroken run of plays in which one side has the ball. So and-ones, flagrant and
take-foul shots, lane violations and team rebounds need no rules of their own.
"""

import polars as pl

from .plays import IS_SHOT, IS_TECHNICAL_SHOT, changes, is_kind

# As in pbpstats: gaining the ball this late in a period is no possession unless it scores.
LAST_SECONDS = 2.0


def mark_rebounds(plays: pl.DataFrame) -> pl.DataFrame:
    """Add `offensive`: whether a rebound followed its own side's miss."""
    missed = ~pl.col("made") & ~IS_TECHNICAL_SHOT | is_kind("heave")
    shooter = pl.when(missed).then("home").forward_fill()
    return plays.with_columns(offensive=pl.when(is_kind("rebound")).then(pl.col("home") == shooter))


def find_possessions(plays: pl.DataFrame) -> pl.DataFrame:
    """`segment, home` of each possession, in the segment where it ended."""
    has_ball = (
        IS_SHOT
        | is_kind("heave", "turnover")
        | (is_kind("free_throw") & ~IS_TECHNICAL_SHOT)
        | ~pl.col("offensive")
    )
    runs = (
        plays.lazy()
        .filter(has_ball, pl.col("home").is_not_null())
        .group_by(run=changes("span", "home").cum_sum(), maintain_order=True)
        .agg(
            pl.col("span", "home", "segment", "clock").last(),
            opened=pl.when(is_kind("rebound")).then("clock").first(),
            scored=pl.col("points").sum() > 0,
            gave_up=(pl.col("made") | is_kind("turnover")).last().fill_null(False),
        )
        .with_columns(last=changes("span").shift(-1, fill_value=True))
        .collect()
    )
    closing = plays.group_by("span").agg(pl.col("segment").max()).sort("span")["segment"]
    at_buzzer = pl.lit(closing).gather("span")
    began = pl.coalesce("opened", pl.when(~changes("span")).then(pl.col("clock").shift()))
    counted = runs.filter((began > LAST_SECONDS).fill_null(True) | pl.col("scored"))
    unused = runs.filter("last", "gave_up", pl.col("clock") > LAST_SECONDS)
    return pl.concat(
        [
            counted.select("segment", "home"),
            unused.select(segment=at_buzzer, home=~pl.col("home")),
        ]
    )
