"""Who began each period.

The plays settle nearly every case: a player began a period if he acted or left before he came on.
One who plays a whole period without a mention needs other evidence.
"""

import polars as pl

from ..league import REGULATION_PERIODS
from .frames import (
    Corrections,
    OrderedPlays,
    Periods,
    PlayerPeriods,
    Roster,
)
from .plays import (
    IS_SUBSTITUTION,
    IS_TECHNICAL_SHOT,
    MOVE,
    PLAYERS_A_SIDE,
    is_kind,
    look_up,
    pair,
    unpair,
)

# Wider than a game log's rounding, and far shorter than any period.
MINUTES_TOLERANCE = 60.0
# With this lead in playing time, the rule in `_stayed_for_overtime` is right in over 99% of
# overtimes; `benchmarks.faults` measures it.
CLEAR_LEAD_SECONDS = 300.0
FOUL_LIMIT = 6

SIDE = ("period_id", "home")
PLAYER_PERIOD = ("period_id", "slot")
STARTER, CLOCK = pl.col("starter"), pl.col("clock")

# A change made before the clock starts moves nobody: it only helps to say who began the period.
IS_MOVE = IS_SUBSTITUTION & ~pl.col("at_start")
SHOWS_PLAYERS = ~IS_SUBSTITUTION & ~(IS_TECHNICAL_SHOT & pl.col("at_start"))

SECONDS_PLAYED = STARTER * pl.col("length") + pl.col("gain")
_UNMENTIONED = ~STARTER & ~pl.col("moved")


def _stayed_for_overtime() -> pl.Expr:
    """With no box score: the only unmentioned player who ended the previous period, if he had also
    played far more than the other unmentioned players."""
    eligible = _UNMENTIONED & (pl.col("fouls") < FOUL_LIMIT)
    closed, played = pl.col("closed_previous"), pl.col("played_before")
    rival = pl.when(eligible & ~closed).then(played).max().over(SIDE).fill_null(0)
    return (
        (pl.col("period") > REGULATION_PERIODS)
        & pl.col("official_seconds").is_null()
        & eligible
        & closed
        & ((eligible & closed).sum().over(SIDE) == 1)
        & (played - rival > CLEAR_LEAD_SECONDS)
    )


ASSUMPTION = _stayed_for_overtime()
# Who may have begun a period unmentioned, from the best evidence to the weakest.
EVIDENCE = (
    (pl.col("period") == 1) & pl.col("official_starter"),
    # A source that logs the changes between periods leaves everyone else where he was.
    pl.coalesce(pl.col("break_move") > 0, pl.col("carried") & pl.col("closed_previous")),
    pl.col("official_seconds") - SECONDS_PLAYED.sum().over("slot")
    > pl.col("length") - MINUTES_TOLERANCE,
    # He went off and came back within one stoppage.
    pl.col("left_first") & pl.col("closed_previous").fill_null(True),
    ASSUMPTION,
)


def appearances(plays: OrderedPlays) -> pl.LazyFrame:
    """`period_id, slot, segment, clock` each time that a play shows a player to be on the floor."""
    return pl.concat(
        plays.lazy()
        .filter(SHOWS_PLAYERS, pl.col(slot).is_not_null())
        .select("period_id", "segment", "clock", "at_start", slot=slot)
        for slot in ("slot", "other_slot", "third_slot")
    )


def find_starters(
    plays: OrderedPlays, periods: Periods, roster: Roster, corrections: Corrections
) -> PlayerPeriods:
    """A side that the evidence does not settle is left with other than five starters."""
    player_periods = _correct(_read_player_periods(plays, roster), corrections)
    full = player_periods.group_by(SIDE).agg(full=STARTER.sum() >= PLAYERS_A_SIDE)
    settled = full.group_by("period_id").agg(pl.col("full").sum()).filter(pl.col("full") == 2)
    unsettled = periods.join(
        periods.join(settled, on="period_id", how="anti"), on="game", how="semi"
    )
    if not unsettled.is_empty():
        grid = (
            unsettled.join(roster, on="game")
            .join(player_periods.drop("home"), on=PLAYER_PERIOD, how="left")
            .join(
                plays.lazy().filter(is_kind("foul")).group_by("slot").len("fouls").collect(),
                on="slot",
                how="left",
            )
            .with_columns(
                pl.col("starter", "moved", "assumed").fill_null(False),
                pl.col("net", "gain", "fouls").fill_null(0),
            )
            .sort("slot", "period_id")
        )
        player_periods = pl.concat(
            [
                player_periods.join(unsettled, on="period_id", how="anti"),
                _infer_unmentioned(grid)[player_periods.columns],
            ]
        )
    return player_periods.with_columns(length=look_up(periods["length"], "period_id"))


def _read_player_periods(plays: OrderedPlays, roster: Roster) -> pl.DataFrame:
    """What a period's plays say about each player they name.

    Rows within one second can be in any order, so each second's substitutions are netted.
    """
    move, key = pl.col("move"), pair("period_id", "slot")
    substitutions = (
        plays.lazy()
        .filter(IS_SUBSTITUTION, pl.col("slot").is_not_null())
        .select("clock", "at_start", player_period=key, move=MOVE)
    )
    moves = (
        substitutions.filter(~pl.col("at_start"))
        .group_by("player_period", "clock", maintain_order=True)
        .agg(move.sum(), opening=move.first())
        .with_columns(real=pl.when(move != 0).then(move), gain=move * CLOCK)
        .group_by("player_period")
        .agg(
            pl.col("gain").sum(),
            first_move=pl.col("real").first(ignore_nulls=True),
            first_clock=CLOCK.max(),
            last_clock=CLOCK.min(),
            opening=pl.col("opening").first(),
            net=move.sum(),
        )
    )
    breaks = substitutions.filter("at_start").group_by("player_period").agg(break_move=move.last())
    seen = (
        appearances(plays)
        .group_by(player_period=key)
        .agg(first_seen=CLOCK.max(), last_seen=CLOCK.min(), only_at_start=pl.col("at_start").all())
    )
    # Someone seen only as he came on and went off, or as he was taken off, did not stay.
    seen_apart = (pl.col("first_seen") > pl.col("first_clock")) | (
        pl.col("last_seen") < pl.col("last_clock")
    )
    withdrawn = pl.col("only_at_start") & (pl.col("break_move") < 0)
    stayed = (
        pl.col("first_seen").is_not_null()
        & seen_apart.fill_null(True)
        & ~withdrawn.fill_null(False)
    )
    return (
        seen.join(moves, on="player_period", how="full", coalesce=True)
        .join(breaks, on="player_period", how="full", coalesce=True)
        .select(
            pl.col("net", "gain").fill_null(0),
            "break_move",
            **unpair("player_period", "period_id", "slot"),
            left_first=pl.col("opening") < 0,
            moved=pl.col("first_move").is_not_null(),
            starter=pl.coalesce(pl.col("first_move") < 0, stayed),
            assumed=False,
        )
        .collect()
        .with_columns(home=look_up(roster["home"], "slot"))
    )


def _correct(player_periods: PlayerPeriods, corrections: Corrections) -> pl.DataFrame:
    """A side's five in starters.csv replace whatever the plays suggest."""
    if corrections.is_empty():
        return player_periods
    named = corrections.select(*SIDE, "slot", named=True).unique()
    sides = corrections.select(*SIDE, corrected=True).unique()
    return (
        player_periods.join(named, on=[*SIDE, "slot"], how="full", coalesce=True)
        .join(sides, on=SIDE, how="left")
        .with_columns(
            pl.col("net", "gain").fill_null(0),
            starter=pl.when("corrected").then(pl.col("named").is_not_null()).otherwise(STARTER),
        )
        .select(player_periods.columns)
    )


def _infer_unmentioned(grid: pl.DataFrame) -> pl.DataFrame:
    """Accept the best evidence that names exactly as many players as a side lacks, and repeat.

    `grid` has a row for every player and period of the games in doubt.
    """
    missing = PLAYERS_A_SIDE - STARTER.cast(pl.Int32).sum().over(SIDE)
    named = pl.col("named")
    fits = named & (named.sum().over(SIDE) == missing)
    earliest = named & (
        pl.col("period_id") == pl.when(named).then("period_id").min().over("game", "home")
    )
    while True:
        grid = grid.with_columns(
            closed_previous=(STARTER + pl.col("net") > 0).shift().over("slot"),
            played_before=SECONDS_PLAYED.cum_sum().shift().over("slot"),
        )
        for evidence in EVIDENCE:
            grid = grid.with_columns(named=(evidence & _UNMENTIONED).fill_null(False)).with_columns(
                named=fits
            )
            if grid["named"].any():
                # One period of a side at a time, since each answer bears on the next.
                grid = grid.with_columns(
                    starter=STARTER | earliest,
                    assumed=pl.col("assumed") | earliest & (evidence is ASSUMPTION),
                )
                break
        else:
            return grid
