"""Who played in each game, and for which side."""

import polars as pl

from .frames import (
    Corrections,
    Official,
    Plays,
    Roster,
)
from .plays import IS_SHOT, changes, has_detail, is_kind, latest, pair, unpair

SLOTS_A_SIDE = 31

# A technical or a timeout can name a coach or a substitute, and so proves nothing.
NAMES_A_PLAYER = ~is_kind("technical", "timeout") | has_detail("defensive_three_seconds")


def build_roster(plays: Plays, official: Official, corrections: Corrections) -> Roster:
    """Everyone whom the sources name as playing, on the side that most mentions give him."""
    others_side = pl.when(IS_SHOT).then("home").when(is_kind("foul")).then(~pl.col("home"))
    mentions = pl.concat(
        [
            plays.lazy().select(
                key=pl.when(NAMES_A_PLAYER).then(pair("game", "player_id")), home="home"
            ),
            plays.lazy().select(key=pair("game", "other_player_id"), home=others_side),
            official.lazy().select(key=pair("game", "player_id"), home="home"),
            corrections.lazy().select(key=pair("game", "player_id"), home="home"),
        ]
    )
    box = official.lazy().select(
        key=pair("game", "player_id"),
        official_starter="starter",
        official_seconds="seconds",
        tolerance="tolerance",
    )
    slot, place = pl.col("slot"), pl.col("place").clip(0, SLOTS_A_SIDE - 1)
    return (
        mentions.drop_nulls()
        .group_by("key")
        .agg(pl.col("home").mean() > 0.5)
        .join(box, on="key", how="left")
        .with_columns(**unpair("key", "game", "player_id"))
        .cast({"player_id": pl.Int32})
        .sort("game", "home", "player_id")
        .with_row_index("slot")
        .with_columns(place=slot - latest(changes("game", "home"), slot))
        .with_columns(bit=pl.lit(2, pl.Int64).pow(place + pl.col("home") * SLOTS_A_SIDE))
        .collect()
    )


def assign_slots(plays: Plays, roster: Roster) -> pl.DataFrame:
    """Swap the ids of the players that a play names for `slot`, `other_slot` and `third_slot`."""

    def slot(player: str) -> pl.Expr:
        return pair("game", player).replace_strict(
            roster["key"], roster["slot"], default=None, return_dtype=pl.UInt32
        )

    return plays.with_columns(
        slot=pl.when(NAMES_A_PLAYER).then(slot("player_id")),
        other_slot=slot("other_player_id"),
        third_slot=slot("third_player_id"),
    ).drop("player_id", "other_player_id", "third_player_id")
