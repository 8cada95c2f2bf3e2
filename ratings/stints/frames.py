"""The frames that `derive` returns, column for column as the database holds them."""

from dataclasses import dataclass

import polars as pl

STATUSES = pl.Schema(
    {
        "game_id": pl.String,
        "status": pl.String,
        "problem": pl.String,
        "home_points": pl.Int16,
        "away_points": pl.Int16,
    }
)

STINTS = pl.Schema(
    {
        "game_id": pl.String(),
        "period": pl.Int8(),
        "stint": pl.Int16(),
        "home_players": pl.List(pl.Int32),
        "away_players": pl.List(pl.Int32),
        "start_clock": pl.Float64(),
        "start_margin": pl.Int16(),
        "seconds": pl.Float64(),
        "home_possessions": pl.Int16(),
        "away_possessions": pl.Int16(),
        "home_points": pl.Int16(),
        "away_points": pl.Int16(),
        "home_fg3m": pl.Int16(),
        "home_fg3a": pl.Int16(),
        "home_ftm": pl.Int16(),
        "home_fta": pl.Int16(),
        "away_fg3m": pl.Int16(),
        "away_fg3a": pl.Int16(),
        "away_ftm": pl.Int16(),
        "away_fta": pl.Int16(),
    }
)

SHOTS = ("fg2m", "fg2a", "fg3m", "fg3a", "ftm", "fta")
PLAYER_GAMES = pl.Schema(
    {
        "game_id": pl.String,
        "player_id": pl.Int32,
        "team_id": pl.Int32,
        "started": pl.Boolean,
        "seconds": pl.Float64,
        "plus_minus": pl.Int16,
        "offensive_possessions": pl.Int16,
        "defensive_possessions": pl.Int16,
        "points_for": pl.Int16,
        "points_against": pl.Int16,
        "points": pl.Int16,
        "fg2m": pl.Int16,
        "fg2a": pl.Int16,
        "fg3m": pl.Int16,
        "fg3a": pl.Int16,
        "ftm": pl.Int16,
        "fta": pl.Int16,
        "rim_made": pl.Int16,
        "rim_attempts": pl.Int16,
        "assisted_fg2m": pl.Int16,
        "assisted_fg3m": pl.Int16,
        "assists": pl.Int16,
        "offensive_rebounds": pl.Int16,
        "defensive_rebounds": pl.Int16,
        "steals": pl.Int16,
        "blocks": pl.Int16,
        "turnovers": pl.Int16,
        "fouls": pl.Int16,
        "fouls_drawn": pl.Int16,
        "offensive_fouls_drawn": pl.Int16,
    }
)

MISMATCHES = pl.Schema(
    {
        "game_id": pl.String,
        "player_id": pl.Int32,
        "stat": pl.String,
        "computed": pl.Float64,
        "official": pl.Float64,
    }
)


@dataclass(frozen=True)
class Derived:
    statuses: pl.DataFrame
    stints: pl.DataFrame
    player_games: pl.DataFrame
    mismatches: pl.DataFrame
