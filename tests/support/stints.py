"""Small made-up leagues with known effects, as the models see them."""

from datetime import date, timedelta

import numpy as np
import polars as pl

from ratings.history import History

ROSTER = 9


def simulate_stints(games=60, teams=6, seed=0, per_game=14, spread=3.0):
    """Stints, and the true (offense, defense) of each player, whose id is his row plus one."""
    rng = np.random.default_rng(seed)
    truth = rng.normal(0, spread, (teams * ROSTER, 2))
    truth -= truth.mean(axis=0)
    count = games * per_game
    sides = np.argsort(rng.random((games, teams)))[:, :2].repeat(per_game, axis=0)
    picks = np.argsort(rng.gumbel(size=(count, 2, ROSTER)) - 0.3 * np.arange(ROSTER))[..., -5:]
    lineups = np.sort(picks) + ROSTER * sides[..., None]
    possessions = rng.integers(2, 12, (count, 1)) + rng.integers(0, 2, (count, 2))
    rate = np.array([111, 109]) + truth[lineups, 0].sum(-1) - truth[lineups[:, ::-1], 1].sum(-1)
    points = 2 * rng.binomial(possessions, (rate / 200).clip(0, 1))
    game = np.arange(games).repeat(per_game)
    stints = pl.DataFrame(
        {
            "game_id": [f"00224{number + 1:05d}" for number in game],
            "season": "2024-25",
            "season_type": "regular",
            "game_date": [date(2024, 10, 22) + timedelta(int(number) // 3) for number in game],
            "period": 1,
            "stint": np.tile(np.arange(1, per_game + 1), games),
            "seconds": 14.5 * possessions.sum(axis=1),
        }
        | {
            f"{side}_{name}": values[:, column]
            for column, side in enumerate(["home", "away"])
            for name, values in {
                "team_id": sides + 1,
                "players": lineups + 1,
                "possessions": possessions,
                "points": points,
            }.items()
        }
    )
    return stints.with_columns(pl.col("^.*_players$").cast(pl.List(pl.Int32))), truth


def history_of(stints):
    """The history that these stints imply."""
    game = ["game_id", "season", "season_type", "game_date"]
    appearances = pl.concat(
        stints.select(
            *game,
            "seconds",
            player_id=f"{side}_players",
            team_id=f"{side}_team_id",
            offensive_possessions=f"{side}_possessions",
            defensive_possessions=f"{other}_possessions",
        ).explode("player_id")
        for side, other in [("home", "away"), ("away", "home")]
    )
    player_games = appearances.group_by(*game, "player_id", "team_id").sum()
    players = player_games.select(pl.col("player_id").unique().sort()).with_columns(
        name=pl.format("Player {}", "player_id")
    )
    games = stints.select(*game, "home_team_id", "away_team_id").unique().sort("game_id")
    return History(games, stints, player_games.sort("game_id", "player_id"), players)
