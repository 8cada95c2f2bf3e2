"""Put plays in the order in which they count.

The clock decides, then the source's order. While the clock is stopped, substitutions and free
throws are logged as they happen, but the official plus-minus counts them in another order.
"""

import polars as pl

from ..league import QUARTER_SECONDS
from ..sources.formats.play_by_play import sort_rows
from .frames import (
    Games,
    OrderedPlays,
    Plays,
)
from .plays import (
    IS_SHOT,
    IS_SUBSTITUTION,
    IS_TECHNICAL_SHOT,
    PERIOD_SECONDS,
    ROW,
    changes,
    has_detail,
    is_kind,
    latest,
    look_up,
    pair,
)

# The season in which the official plus-minus changed its rule; see docs/stints.md.
CREDITS_THE_FOUL_FROM = "2024-25"
# The game clock shows tenths from here down, which some sources drop.
TENTHS_FROM = 60.0
# A scorer's late entries turn the clock back in a few rows of a game, never in this share of them.
MAX_BACKWARD_SHARE = 0.15

CLOCK = pl.col("clock")


def in_order(plays: Plays, games: Games) -> OrderedPlays:
    hundredths = ((QUARTER_SECONDS - CLOCK) * 100).round().cast(pl.Int64)
    time = (pl.col("game").cast(pl.Int64) * 2**5 + pl.col("period")) * 2**17 + hundredths
    timed = _by_clock(
        plays.select(
            "game", "event", "number", "clock", "kind", "detail", "home", row=ROW, time=time
        )
    )
    modern = games["season"] >= CREDITS_THE_FOUL_FROM
    if modern.all():
        place = _free_throws_at_the_foul()
    elif not modern.any():
        place = _substitutions_last(timed)
    else:
        place = (
            pl.when(look_up(modern, "game"))
            .then(_free_throws_at_the_foul())
            .otherwise(_substitutions_last(timed))
        )
    order = timed["row"][timed.select(place * 2**30 + ROW).to_series().arg_sort()]
    return plays.drop("event", "number")[order].with_columns(
        period_id=changes("game", "period").cum_sum() - 1, at_start=CLOCK == PERIOD_SECONDS
    )


def _by_clock(timed: pl.DataFrame) -> pl.DataFrame:
    """Ties keep the source's order or, if someone has re-sorted the rows, that of their numbers."""
    timed = sort_rows(timed, pair("game", "event"))
    backwards = timed.select("game", step=pl.col("time").diff() < 0)
    if not backwards["step"].any():
        return timed
    shares = backwards.group_by("game").mean()
    shuffled = pl.col("game").is_in(
        shares.filter(pl.col("step") > MAX_BACKWARD_SHARE)["game"].implode()
    )
    tie = pl.when(shuffled).then(pl.col("number").clip(0, 2**20 - 1)).fill_null(0)
    return sort_rows(timed, pl.col("time") * 2**20 + tie)


def _free_throws_at_the_foul() -> pl.Expr:
    """Places, as twice a row number, that put each free throw right after its foul.

    One whose foul is logged late or not at all goes before that stoppage's substitutions.
    """
    stoppage = latest(changes("time"))
    awards = is_kind("foul") & ~has_detail("offensive", "double")
    foul = (
        pl.when(IS_TECHNICAL_SHOT)
        .then(latest(is_kind("technical")))
        .when("home")
        .then(latest(awards & ~pl.col("home")))
        .otherwise(latest(awards & pl.col("home")))
    )
    first_change = IS_SUBSTITUTION & (latest(IS_SUBSTITUTION).shift() < stoppage).fill_null(True)
    substitutions = latest(first_change)
    return (
        pl.when(~is_kind("free_throw"))
        .then(2 * ROW)
        .when(foul >= stoppage)
        .then(2 * foul + 1)
        .when(~IS_TECHNICAL_SHOT & (substitutions >= stoppage))
        .then(2 * substitutions - 1)
        .otherwise(2 * ROW)
    )


def _substitutions_last(timed: pl.DataFrame) -> pl.Expr:
    """Places that give all the points at a clock reading to the ten who played up to it.

    Where the last minute's tenths were dropped, a shot or an ordinary foul shows that the clock ran
    within the second.
    """
    exact = timed.filter(CLOCK.floor() != CLOCK)["game"].unique().implode()
    live_ball = IS_SHOT | is_kind("foul") & ~has_detail("away_from_play", "offensive", "flagrant")
    ran = changes("time") | live_ball & (CLOCK < TENTHS_FROM) & ~pl.col("game").is_in(exact)
    last = pl.when(ran.shift(-1, fill_value=True)).then(ROW).backward_fill()
    return pl.when(IS_SUBSTITUTION).then(2 * last + 1).otherwise(2 * ROW)
