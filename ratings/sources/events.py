"""The canonical play-by-play: one row per action, whatever the source."""

import polars as pl

EVENTS = pl.Schema(
    {
        "game_id": pl.String,
        "event": pl.Int16,  # position in the game, from 1
        "period": pl.Int8,
        "clock": pl.Float64,  # seconds left in the period
        "kind": pl.String,
        "detail": pl.String,
        "team_id": pl.Int32,
        "player_id": pl.Int32,
        "other_player_id": pl.Int32,
        "made": pl.Boolean,
        "points": pl.Int8,
        "distance": pl.Int8,
        "home_score": pl.Int16,
        "away_score": pl.Int16,
        "description": pl.String,
    }
)
