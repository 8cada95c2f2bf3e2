"""The frames that `derive` returns, column for column as the database holds them."""

from dataclasses import dataclass

import polars as pl

VERDICTS = pl.Schema(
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
        "game_id": pl.String,
        "period": pl.Int8,
        "stint": pl.Int16,
        "home_players": pl.List(pl.Int32),
        "away_players": pl.List(pl.Int32),
        "start_clock": pl.Float64,
        "start_margin": pl.Int16,
        "seconds": pl.Float64,
        **dict.fromkeys(
            [
                *("home_possessions", "away_possessions", "home_points", "away_points"),
                *("home_fg3m", "home_fg3a", "home_ftm", "home_fta"),
                *("away_fg3m", "away_fg3a", "away_ftm", "away_fta"),
            ],
            pl.Int16,
        ),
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
        **dict.fromkeys(
            [
                *("plus_minus", "offensive_possessions", "defensive_possessions"),
                *("points_for", "points_against", "points", *SHOTS),
                *("rim_made", "rim_attempts", "assisted_fg2m", "assisted_fg3m", "assists"),
                *("offensive_rebounds", "defensive_rebounds", "steals", "blocks", "turnovers"),
                *("fouls", "fouls_drawn", "offensive_fouls_drawn"),
            ],
            pl.Int16,
        ),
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
    verdicts: pl.DataFrame
    stints: pl.DataFrame
    player_games: pl.DataFrame
    mismatches: pl.DataFrame
