"""Compare what was worked out with the official box score."""

import polars as pl

from .tables import SHOTS

# How far computed seconds may be from the official figure: a game log rounds to whole minutes.
BOX_SCORE_SECONDS = 10.0
GAME_LOG_SECONDS = 40.0


def find_mismatches(lines: pl.DataFrame, official: pl.DataFrame) -> pl.DataFrame:
    """`game, player_id, stat, computed, official` wherever the two differ."""
    stats = ("seconds", "plus_minus", *SHOTS)
    both = lines.select("game", "player_id", *stats).join(
        official, on=["game", "player_id"], suffix="_official"
    )
    rounded = pl.col("source") == "game_log"
    allowed = {"seconds": pl.when(rounded).then(GAME_LOG_SECONDS).otherwise(BOX_SCORE_SECONDS)}
    return pl.concat(
        both.lazy()
        .filter((pl.col(stat) - pl.col(f"{stat}_official")).abs() > allowed.get(stat, 0))
        .select(
            "game",
            "player_id",
            stat=pl.lit(stat),
            computed=pl.col(stat).cast(pl.Float64),
            official=pl.col(f"{stat}_official").cast(pl.Float64),
        )
        for stat in stats
    ).collect()
