"""Who was on the floor for each play.

A `segment` runs from the start of a period or a substitution row to the next. Its `lineup` is the
sum of its players' bits, and it is `whole` if that makes five a side.
"""

from dataclasses import dataclass

import polars as pl

from .plays import MOVE, PERIOD_SECONDS, PLAYERS_A_SIDE, changes, has_detail, latest, look_up, pair
from .roster import SEATS_A_SIDE
from .starters import IS_MOVE, TURN, find_turns, sightings

# Scorers read the clock to the second, and sometimes time a substitution before the last play.
CLOCK_SLACK = 1.0

LINEUP = pl.col("lineup")
SIDE_LINEUPS = {"home": LINEUP // 2**SEATS_A_SIDE, "away": LINEUP & (2**SEATS_A_SIDE - 1)}


@dataclass(frozen=True)
class Floor:
    plays: pl.DataFrame  # with `segment`
    spans: pl.DataFrame
    turns: pl.DataFrame
    segments: pl.DataFrame
    absences: pl.DataFrame  # `span, seat, clock` of plays by a player who should be on the bench


def follow_lineups(plays: pl.DataFrame, roster: pl.DataFrame, corrections: pl.DataFrame) -> Floor:
    plays = plays.with_columns(moves=IS_MOVE & pl.col("seat").is_not_null()).with_columns(
        segment=pl.col("moves").cum_sum() + pl.col("span")
    )
    spans = _list_spans(plays)
    corrections = corrections.join(spans, on=["game", "period"]).join(
        roster, on=["game", "player_id", "home"]
    )
    turns = find_turns(plays, spans, roster, corrections)
    moves = plays.filter("moves").select("segment", "game", "period", *TURN, "clock", move=MOVE)
    segments = _list_segments(moves, spans, turns.filter("starter"), roster)
    return Floor(plays, spans, turns, segments, _find_absences(plays, moves, segments, roster))


def _list_spans(plays: pl.DataFrame) -> pl.DataFrame:
    carried = plays["game"].filter(plays.select(has_detail("lineup_carried")).to_series())
    return plays.filter(changes("span")).select(
        "span",
        "game",
        "period",
        segment=pl.col("segment") - pl.col("moves"),
        length=PERIOD_SECONDS,
        carried=pl.col("game").is_in(carried.implode()),
    )


def _list_segments(
    moves: pl.DataFrame, spans: pl.DataFrame, starters: pl.DataFrame, roster: pl.DataFrame
) -> pl.DataFrame:
    bit, clock, move = look_up(roster["bit"], "seat"), pl.col("clock"), pl.col("move")
    fives = starters.with_columns(step=bit).group_by("span").agg(pl.col("step").sum())
    openings = spans.join(fives, on="span", how="left").select(
        "segment", "span", "game", "period", pl.col("step").fill_null(0), clock="length", misstep=0
    )

    # A player who comes on twice would spill into his neighbour's bit, so that is counted apart.
    def impossible(times_on: pl.Expr) -> pl.Expr:
        return (~times_on.is_between(0, 1)).cast(pl.Int32)

    began = (look_up(openings.sort("span")["step"], "span") & bit) != 0
    steps = (
        moves.sort(pair("seat", "segment"))
        .with_columns(on=began + _running_total(move.cast(pl.Int32), *TURN))
        .with_columns(
            step=move * bit, misstep=impossible(pl.col("on")) - impossible(pl.col("on") - move)
        )
    )
    next_clock = pl.when(~changes("span")).then(clock).shift(-1).fill_null(0.0)
    fives_up = (side.bitwise_count_ones() == PLAYERS_A_SIDE for side in SIDE_LINEUPS.values())
    return (
        pl.concat([openings, steps.select(openings.columns)])
        .sort("segment")
        .with_columns(lineup=pl.col("step").cum_sum().over("span"), seconds=clock - next_clock)
        .with_columns(
            whole=pl.all_horizontal(*fives_up, _running_total(pl.col("misstep"), "span") == 0)
        )
        .drop("step", "misstep")
    )


def _running_total(values: pl.Expr, *runs: str) -> pl.Expr:
    """A cumulative sum that starts again whenever the `runs` columns change."""
    total = values.cum_sum()
    return total - latest(changes(*runs), total - values)


def _find_absences(
    plays: pl.DataFrame, moves: pl.DataFrame, segments: pl.DataFrame, roster: pl.DataFrame
) -> pl.DataFrame:
    """A play logged within a second of its player's substitution may fall on either side."""
    on_floor = look_up(segments["lineup"], "segment") & look_up(roster["bit"], "seat")
    absences = (
        sightings(plays)
        .filter(~pl.col("at_start"))
        .collect()
        .filter(on_floor == 0, look_up(segments["whole"], "segment"))
        .select(*TURN, "clock")
        .unique()
    )
    near = (pl.col("clock") - pl.col("clock_moved")).abs() <= CLOCK_SLACK
    excused = absences.join(moves, on=TURN, suffix="_moved").filter(near)
    return absences.join(excused, on=[*TURN, "clock"], how="anti")
