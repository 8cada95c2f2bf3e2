"""Who played in each game, and for which side.

Each player of a game gets a `seat`, his row in the roster, and a `bit`, so that any set of that
game's players is one integer.
"""

import polars as pl

from .plays import IS_SHOT, changes, has_detail, is_kind

SEATS_A_SIDE = 31
AWAY_BITS = 2**SEATS_A_SIDE - 1

# Technicals and ejections can name a coach or a substitute, and so prove nothing.
NAMES_A_PLAYER = ~is_kind("technical", "ejection", "timeout") | has_detail(
    "defensive_three_seconds"
)


def build_roster(plays: pl.DataFrame, listed: pl.DataFrame) -> pl.DataFrame:
    """Everyone in the plays or in `listed`, on the side that most of his mentions give."""
    mentions = pl.concat(
        [
            plays.lazy().filter(NAMES_A_PLAYER).select("game", "player_id", "home"),
            plays.lazy().select(
                "game",
                player_id="other_player_id",
                home=pl.when(IS_SHOT).then("home").when(is_kind("foul")).then(~pl.col("home")),
            ),
            listed.lazy().select("game", "player_id", "home"),
        ]
    )
    seat = pl.col("seat")
    place = seat - pl.when(changes("game", "home")).then(seat).forward_fill()
    return (
        mentions.drop_nulls()
        .group_by("game", "player_id")
        .agg(pl.col("home").mean() > 0.5)
        .sort("game", "home", "player_id")
        .with_row_index("seat")
        .with_columns(place=place)
        .with_columns(
            bit=pl.lit(2, pl.Int64).pow(
                pl.col("place").clip(0, SEATS_A_SIDE - 1) + pl.col("home") * SEATS_A_SIDE
            )
        )
        .collect()
    )


def take_seats(plays: pl.DataFrame, roster: pl.DataFrame) -> pl.DataFrame:
    """Add `seat`, `other_seat` and `third_seat` for the players that a play names."""

    def key(player: str) -> pl.Expr:
        return pl.col("game").cast(pl.Int64) * 2**32 + pl.col(player)

    keys = roster.select(key("player_id")).to_series()

    def seat(player: str) -> pl.Expr:
        return key(player).replace_strict(keys, roster["seat"], default=None)

    return plays.with_columns(
        seat=pl.when(NAMES_A_PLAYER).then(seat("player_id")),
        other_seat=seat("other_player_id"),
        third_seat=seat("third_player_id"),
    )
