"""Who was on the floor for each play."""

from dataclasses import dataclass

import polars as pl

from .frames import (
    Corrections,
    OrderedPlays,
    Periods,
    PlayerPeriods,
    Roster,
    Segments,
)
from .plays import MOVE, PERIOD_SECONDS, PLAYERS_A_SIDE, changes, has_detail, latest, look_up, pair
from .roster import SLOTS_A_SIDE
from .starters import IS_MOVE, PLAYER_PERIOD, appearances, find_starters

# Scorers read the clock to the second, and sometimes time a substitution before the last play.
CLOCK_SLACK = 1.0

LINEUP = pl.col("lineup")
SIDE_LINEUPS = {"home": LINEUP // 2**SLOTS_A_SIDE, "away": LINEUP & (2**SLOTS_A_SIDE - 1)}


@dataclass(frozen=True)
class Lineups:
    plays: OrderedPlays  # with `segment`
    periods: Periods
    player_periods: PlayerPeriods
    segments: Segments
    absences: (
        pl.DataFrame
    )  # `period_id, slot, clock` of plays by a player who should be on the bench


def follow_lineups(plays: OrderedPlays, roster: Roster, corrections: Corrections) -> Lineups:
    plays = plays.with_columns(moves=IS_MOVE & pl.col("slot").is_not_null()).with_columns(
        segment=pl.col("moves").cum_sum() + pl.col("period_id")
    )
    periods = _list_periods(plays)
    corrections = corrections.join(periods, on=["game", "period"]).join(
        roster, on=["game", "player_id", "home"]
    )
    player_periods = find_starters(plays, periods, roster, corrections)
    moves = plays.filter("moves").select(
        "segment", "game", "period", *PLAYER_PERIOD, "clock", move=MOVE
    )
    segments = _list_segments(moves, periods, player_periods.filter("starter"), roster)
    return Lineups(
        plays, periods, player_periods, segments, _find_absences(plays, moves, segments, roster)
    )


def _list_periods(plays: OrderedPlays) -> pl.DataFrame:
    carried = plays["game"].filter(plays.select(has_detail("lineup_carried")).to_series())
    return plays.filter(changes("period_id")).select(
        "period_id",
        "game",
        "period",
        segment=pl.col("segment") - pl.col("moves"),
        length=PERIOD_SECONDS,
        carried=pl.col("game").is_in(carried.implode()),
    )


def _list_segments(
    moves: pl.DataFrame, periods: Periods, starters: pl.DataFrame, roster: Roster
) -> pl.DataFrame:
    bit, clock, move = look_up(roster["bit"], "slot"), pl.col("clock"), pl.col("move")
    fives = starters.with_columns(step=bit).group_by("period_id").agg(pl.col("step").sum())
    period_starts = periods.join(fives, on="period_id", how="left").select(
        "segment",
        "period_id",
        "game",
        "period",
        pl.col("step").fill_null(0),
        clock="length",
        impossible_moves=0,
    )

    # A player who comes on twice would spill into his neighbour's bit, so that is counted apart.
    def impossible(times_on: pl.Expr) -> pl.Expr:
        return (~times_on.is_between(0, 1)).cast(pl.Int32)

    began = (look_up(period_starts.sort("period_id")["step"], "period_id") & bit) != 0
    steps = (
        moves.sort(pair("slot", "segment"))
        .with_columns(on=began + _running_total(move.cast(pl.Int32), *PLAYER_PERIOD))
        .with_columns(
            step=move * bit,
            impossible_moves=impossible(pl.col("on")) - impossible(pl.col("on") - move),
        )
    )
    next_clock = pl.when(~changes("period_id")).then(clock).shift(-1).fill_null(0.0)
    fives_up = (side.bitwise_count_ones() == PLAYERS_A_SIDE for side in SIDE_LINEUPS.values())
    return (
        pl.concat([period_starts, steps.select(period_starts.columns)])
        .sort("segment")
        .with_columns(lineup=pl.col("step").cum_sum().over("period_id"), seconds=clock - next_clock)
        .with_columns(
            whole=pl.all_horizontal(
                *fives_up, _running_total(pl.col("impossible_moves"), "period_id") == 0
            )
        )
        .drop("step", "impossible_moves")
    )


def _running_total(values: pl.Expr, *runs: str) -> pl.Expr:
    """A cumulative sum that starts again whenever the `runs` columns change."""
    total = values.cum_sum()
    return total - latest(changes(*runs), total - values)


def _find_absences(
    plays: OrderedPlays, moves: pl.DataFrame, segments: Segments, roster: Roster
) -> pl.DataFrame:
    """A play logged within a second of its player's substitution may fall on either side."""
    on_floor = look_up(segments["lineup"], "segment") & look_up(roster["bit"], "slot")
    absences = (
        appearances(plays)
        .filter(~pl.col("at_start"))
        .collect()
        .filter(on_floor == 0, look_up(segments["whole"], "segment"))
        .select(*PLAYER_PERIOD, "clock")
        .unique()
    )
    near = (pl.col("clock") - pl.col("clock_moved")).abs() <= CLOCK_SLACK
    excused = absences.join(moves, on=PLAYER_PERIOD, suffix="_moved").filter(near)
    return absences.join(excused, on=[*PLAYER_PERIOD, "clock"], how="anti")
