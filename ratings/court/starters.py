"""Who began each period.

The plays settle nearly every case: a player began a period if he acted or left before he came on.
One who plays a whole period without a mention needs other evidence.
"""

from collections.abc import Callable

import polars as pl

from .plays import IS_SUBSTITUTION, IS_TECHNICAL_SHOT, PLAYERS_A_SIDE, is_kind, look_up

# Game logs round to whole minutes, and the scorer's clock can differ from the play-by-play's.
MINUTES_TOLERANCE = 60.0

MOVE = pl.when(is_kind("sub_in")).then(1).when(is_kind("sub_out")).then(-1)
SIDE = ("span", "home")
STARTER = pl.col("starter")


def sightings(plays: pl.DataFrame) -> pl.LazyFrame:
    """Each time that a play shows a player to be on the floor."""
    shown = plays.lazy().filter(~IS_SUBSTITUTION, ~(IS_TECHNICAL_SHOT & pl.col("at_start")))
    return pl.concat(
        shown.select("span", "clock", seat=seat).drop_nulls("seat")
        for seat in ("seat", "other_seat", "third_seat")
    )


def find_starters(
    plays: pl.DataFrame, spans: pl.DataFrame, roster: pl.DataFrame, corrections: pl.DataFrame
) -> pl.DataFrame:
    """`span, seat` of each starter. A side that the evidence does not settle has other than five."""
    turns = _turns(plays).with_columns(home=look_up(roster["home"], "seat"))
    turns = _correct(turns, corrections)
    counts = turns.filter(STARTER).group_by("span").len()
    short = spans.join(counts.filter(pl.col("len") >= 2 * PLAYERS_A_SIDE), on="span", how="anti")
    doubtful = spans.join(short, on="game", how="semi")
    starters = turns.filter(STARTER).select("span", "seat")
    if doubtful.is_empty():
        return starters
    grid = (
        doubtful.join(roster, on="game")
        .join(turns.drop("home"), on=["span", "seat"], how="left")
        .with_columns(
            pl.col("starter", "moved").fill_null(False), pl.col("net", "gain").fill_null(0)
        )
        .sort("seat", "span")
    )
    found = _fill_vacancies(grid).filter(STARTER).select("span", "seat")
    return pl.concat([starters.join(doubtful, on="span", how="anti"), found])


def _turns(plays: pl.DataFrame) -> pl.DataFrame:
    """What a period's plays say about each player they name.

    Rows within one second can be in any order, so each second's substitutions are netted.
    """
    move, clock = pl.col("move"), pl.col("clock")
    substitutions = plays.lazy().filter(IS_SUBSTITUTION, pl.col("seat").is_not_null())
    moves = (
        substitutions.filter(~pl.col("in_break"))
        .group_by("span", "seat", "clock", maintain_order=True)
        .agg(move=MOVE.sum(), opening=MOVE.first())
        .group_by("span", "seat")
        .agg(
            first_move=move.filter(move != 0).first(),
            first_clock=clock.first(),
            last_clock=clock.last(),
            left_first=pl.col("opening").first() < 0,
            net=move.sum(),
            gain=(move * clock).sum(),
        )
    )
    breaks = substitutions.filter("in_break").group_by("span", "seat").agg(break_move=MOVE.last())
    seen = (
        sightings(plays).group_by("span", "seat").agg(first_seen=clock.max(), last_seen=clock.min())
    )
    stayed = pl.col("first_seen").is_not_null() & (
        pl.col("first_clock").is_null()
        | (pl.col("first_seen") > pl.col("first_clock"))
        | (pl.col("last_seen") < pl.col("last_clock"))
    )
    return (
        seen.join(moves, on=["span", "seat"], how="full", coalesce=True)
        .join(breaks, on=["span", "seat"], how="full", coalesce=True)
        .select(
            "span",
            "seat",
            "net",
            "gain",
            "left_first",
            "break_move",
            moved=pl.col("first_move").is_not_null(),
            starter=pl.coalesce(pl.col("first_move") < 0, stayed),
        )
        .collect()
    )


def _correct(turns: pl.DataFrame, corrections: pl.DataFrame) -> pl.DataFrame:
    """A side's five in starters.csv replace whatever the plays suggest."""
    if corrections.is_empty():
        return turns
    named = corrections.select(*SIDE, "seat", named=True)
    sides = corrections.select(*SIDE, corrected=True).unique()
    return (
        turns.join(named, on=[*SIDE, "seat"], how="full", coalesce=True)
        .join(sides, on=SIDE, how="left")
        .with_columns(
            starter=pl.when("corrected").then(pl.col("named").is_not_null()).otherwise(STARTER)
        )
        .drop("named", "corrected")
    )


def _closed_previous() -> pl.Expr:
    return (STARTER + pl.col("net") > 0).shift().over("seat")


def _carried_over() -> pl.Expr:
    """A source that logs changes between periods leaves everyone else where he was."""
    return pl.col("carried") & pl.coalesce(pl.col("break_move") > 0, _closed_previous())


def _started_in_box_score() -> pl.Expr:
    return (pl.col("period") == 1) & pl.col("official_starter")


def _owed_minutes() -> pl.Expr:
    played = (STARTER * pl.col("length") + pl.col("gain")).sum().over("seat")
    return pl.col("official_seconds") - played > pl.col("length") - MINUTES_TOLERANCE


def _left_and_returned() -> pl.Expr:
    return pl.col("left_first")


EVIDENCE: tuple[Callable[[], pl.Expr], ...] = (
    _started_in_box_score,
    _carried_over,
    _owed_minutes,
    _left_and_returned,
)


def _fill_vacancies(grid: pl.DataFrame) -> pl.DataFrame:
    """Accept the best evidence that names exactly as many players as a side lacks, and repeat.

    `grid` has a row for every player and period of the games in doubt.
    """
    vacancies = PLAYERS_A_SIDE - STARTER.sum().over(SIDE)
    named = pl.col("named")
    fits = named & (named.sum().over(SIDE) == vacancies)
    while True:
        for evidence in EVIDENCE:
            grid = grid.with_columns(
                named=(evidence() & ~STARTER & ~pl.col("moved")).fill_null(False)
            ).with_columns(named=fits)
            if grid["named"].any():
                grid = grid.with_columns(starter=STARTER | named)
                break
        else:
            return grid
