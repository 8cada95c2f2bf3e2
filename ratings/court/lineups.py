"""Who was on the floor for each play.

A `segment` runs from the start of a period or a substitution row to the next. Its `lineup` is the
sum of its players' bits.
"""

import polars as pl

from .plays import (
    IS_SUBSTITUTION,
    PERIOD_SECONDS,
    PLAYERS_A_SIDE,
    changes,
    has_detail,
    is_kind,
    look_up,
)
from .roster import AWAY_BITS, SEATS_A_SIDE
from .starters import MOVE

LINEUP = pl.col("lineup")
AWAY_LINEUP = LINEUP & AWAY_BITS
HOME_LINEUP = LINEUP // 2**SEATS_A_SIDE


def mark_segments(plays: pl.DataFrame) -> pl.DataFrame:
    """Substitutions logged in the break before a period only help to say who began it."""
    opened = pl.when(is_kind("period_start")).then("span").backward_fill()
    return (
        plays.with_columns(at_start=pl.col("clock") == PERIOD_SECONDS)
        .with_columns(in_break=pl.col("at_start") & (opened == pl.col("span")).fill_null(False))
        .with_columns(moves=IS_SUBSTITUTION & ~pl.col("in_break") & pl.col("seat").is_not_null())
        .with_columns(
            segment=(changes("span").cast(pl.UInt32) + pl.col("moves")).cum_sum() - 1,
        )
    )


def list_spans(plays: pl.DataFrame) -> pl.DataFrame:
    carried = plays.filter(has_detail("lineup_carried"))["game"].implode()
    return plays.filter(changes("span")).select(
        "span",
        "game",
        "period",
        segment=pl.col("segment") - pl.col("moves"),
        length=PERIOD_SECONDS,
        carried=pl.col("game").is_in(carried),
    )


def follow_lineups(
    plays: pl.DataFrame, spans: pl.DataFrame, roster: pl.DataFrame, starters: pl.DataFrame
) -> pl.DataFrame:
    """One row per segment, with its `lineup`, `clock` at the start and `seconds`."""
    bit = look_up(roster["bit"], "seat")
    openings = spans.join(starters.group_by("span").agg(step=bit.sum()), on="span", how="left")
    clock = pl.col("clock")
    return (
        pl.concat(
            [
                openings.select("segment", "span", "game", "period", clock="length", step="step"),
                plays.filter("moves").select(
                    "segment", "span", "game", "period", "clock", step=MOVE * bit
                ),
            ]
        )
        .sort("segment")
        .with_columns(
            lineup=pl.col("step").fill_null(0).cum_sum().over("span"),
            seconds=clock
            - pl.when(changes("span")).then(0.0).otherwise(clock).shift(-1, fill_value=0.0),
        )
        .with_columns(
            whole=(AWAY_LINEUP.bitwise_count_ones() == PLAYERS_A_SIDE)
            & (HOME_LINEUP.bitwise_count_ones() == PLAYERS_A_SIDE)
        )
    )
