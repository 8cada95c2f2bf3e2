"""What was known at some moment: the input of every model."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import polars as pl


@dataclass(frozen=True)
class History:
    """The database's relations of the same names, in date order.

    `games` and `stints` hold trusted games only. `player_games` also holds the shots of games
    whose lineups are in doubt, with null seconds. All three carry `season`, `season_type` and
    `game_date`, and `stints` also `home_team_id` and `away_team_id`.
    """

    games: pl.DataFrame
    stints: pl.DataFrame
    player_games: pl.DataFrame
    players: pl.DataFrame

    def where(self, *conditions: pl.Expr) -> Self:
        return replace(
            self,
            games=self.games.filter(*conditions),
            stints=self.stints.filter(*conditions),
            player_games=self.player_games.filter(*conditions),
        )

    def until(self, day: date) -> Self:
        return self.where(pl.col("game_date") <= day)

    def before(self, season: str) -> Self:
        return self.where(pl.col("season") < season)

    def regular_season(self, season: str) -> Self:
        return self.where(pl.col("season") == season, pl.col("season_type") == "regular")
