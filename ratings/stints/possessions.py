"""Where each possession ends.

A possession is an unbroken run of plays in which one side has the ball. So and-ones, flagrant and
take-foul shots, lane violations, jump balls and team rebounds need no rules of their own.
"""

import polars as pl

from .frames import (
    OrderedPlays,
    Possessions,
    Segments,
)
from .plays import IS_SHOT, IS_TECHNICAL_SHOT, changes, has_detail, is_kind, latest, look_up

# As in pbpstats, gaining the ball with 0:02 or less on the clock is no possession unless it scores.
# Tenths are ignored, so that sources with and without them agree.
SHORTEST_SECONDS = 3.0

HOME, MADE, CLOCK = pl.col("home"), pl.col("made"), pl.col("clock")
IS_ATTEMPT = IS_SHOT | is_kind("heave") | is_kind("free_throw") & ~IS_TECHNICAL_SHOT


def mark_rebounds(plays: OrderedPlays) -> pl.DataFrame:
    """Add `offensive`: whether a rebound followed its own side's miss."""
    shooter = latest(
        IS_ATTEMPT & MADE.ne_missing(True) | changes("period_id"), HOME.cast(pl.Int8).fill_null(-1)
    )
    return plays.with_columns(offensive=pl.when(is_kind("rebound")).then(shooter == HOME))


def find_possessions(plays: OrderedPlays, segments: Segments) -> Possessions:
    more_to_come = (pl.col("attempt") < pl.col("attempts")).fill_null(False)
    loose = IS_ATTEMPT & MADE.ne_missing(True) & ~more_to_come
    is_rebound = is_kind("rebound")
    # Between free throws, scorers give the shooting team a rebound that never happened.
    secures_ball = is_rebound & (~pl.col("offensive") | pl.col("slot").is_not_null())
    ends = changes("period_id", "home").shift(-1, fill_value=True)
    starts = changes("period_id", "home")
    points = pl.col("points").cast(pl.Int32).cum_sum()
    runs = (
        plays.lazy()
        .filter(IS_ATTEMPT | is_kind("turnover") | secures_ball, HOME.is_not_null())
        # A rebound that follows no miss is the scorer's bookkeeping, or is out of place.
        .filter(~is_rebound | ~pl.col("offensive") & loose.shift() & ~changes("period_id"))
        .select(
            "period_id",
            "home",
            "segment",
            "clock",
            ends=ends,
            gained=latest(
                starts,
                pl.when(is_rebound)
                .then(CLOCK)
                .when(~changes("period_id"))
                .then(CLOCK.shift())
                .otherwise(float("inf")),
            ),
            scored=points > latest(starts, points - pl.col("points")),
            gave_up=MADE & ~has_detail("flagrant") | is_kind("turnover"),
        )
        .filter("ends")
        .collect()
    )
    counted = runs.filter((pl.col("gained") >= SHORTEST_SECONDS) | pl.col("scored"))
    unused = runs.filter(
        changes("period_id").shift(-1, fill_value=True), "gave_up", CLOCK >= SHORTEST_SECONDS
    )
    closing = (
        segments.group_by("period_id")
        .agg(pl.col("segment").filter(CLOCK > 0).max())
        .sort("period_id")
    )
    return pl.concat(
        [
            counted.select("segment", "home"),
            unused.select(segment=look_up(closing["segment"], "period_id"), home=~HOME),
        ]
    )
