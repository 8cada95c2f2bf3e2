"""Join segments into stints, and tally what happened in each."""

import polars as pl

from .lineups import AWAY_LINEUP, HOME_LINEUP
from .plays import PLAYERS_A_SIDE, changes, is_kind, look_up

MADE = pl.col("made")
TALLIES = {
    "points": pl.col("points"),
    "fg3m": is_kind("three_pointer") & MADE,
    "fg3a": is_kind("three_pointer"),
    "ftm": is_kind("free_throw") & MADE,
    "fta": is_kind("free_throw"),
}
SIDES = {"home": pl.col("home"), "away": ~pl.col("home")}
COUNTS = [f"{side}_{name}" for side in SIDES for name in ("possessions", *TALLIES)]


def build_stints(
    plays: pl.DataFrame, segments: pl.DataFrame, possessions: pl.DataFrame, roster: pl.DataFrame
) -> pl.DataFrame:
    """One row per spell of the same ten players that took time or saw a shot or a possession."""
    shots = plays.lazy().filter(MADE.is_not_null()).select("segment", "home", **TALLIES)
    tallies = (
        pl.concat([shots, possessions.lazy().with_columns(possessions=1)], how="diagonal")
        .select(
            "segment",
            **{
                f"{side}_{name}": pl.col(name).cast(pl.Int32) * acted
                for side, acted in SIDES.items()
                for name in ("possessions", *TALLIES)
            },
        )
        .group_by("segment")
        .sum()
    )
    margin = pl.col("home_points") - pl.col("away_points")
    stints = (
        segments.lazy()
        .join(tallies, on="segment", how="left", maintain_order="left")
        .filter((pl.col("seconds") > 0) | pl.col("home_points").is_not_null())
        .group_by(spell=changes("span", "lineup").cum_sum(), maintain_order=True)
        .agg(
            pl.col("game", "period", "lineup").first(),
            pl.col("seconds").sum().round(2),
            pl.col(COUNTS).sum(),
            start_clock=pl.col("clock").first(),
        )
        .with_columns(
            stint=pl.int_range(1, pl.len() + 1).over("game"),
            start_margin=margin.cum_sum().over("game") - margin,
        )
        .collect()
    )
    first_seats = roster.filter(pl.col("place") == 0)
    for side, bits in (("home", HOME_LINEUP), ("away", AWAY_LINEUP)):
        first = first_seats.filter(SIDES[side]).select("game", first="seat")
        stints = stints.join(first, on="game", maintain_order="left").with_columns(bits=bits)
        for place in range(PLAYERS_A_SIDE):
            stints = stints.with_columns(
                (pl.col("first") + pl.col("bits").bitwise_trailing_zeros()).alias(
                    f"{side}_{place}"
                ),
                bits=pl.col("bits") & (pl.col("bits") - 1),
            )
        players = [look_up(roster["player_id"], seat) for seat in seat_columns(side)]
        stints = stints.with_columns(pl.concat_list(players).alias(f"{side}_players")).drop("first")
    return stints


def seat_columns(side: str) -> list[str]:
    return [f"{side}_{place}" for place in range(PLAYERS_A_SIDE)]
