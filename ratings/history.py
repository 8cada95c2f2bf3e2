"""What was known at some moment: the input of every model."""

from dataclasses import dataclass, field, replace
from datetime import date
from typing import Self

import polars as pl

LEFT_OUT = pl.Schema(
    {
        **dict.fromkeys(("game_id", "season", "season_type"), pl.String()),
        "game_date": pl.Date(),
        **dict.fromkeys(("home_team_id", "away_team_id"), pl.Int32()),
    }
)


@dataclass(frozen=True)
class History:
    """The database's relations of the same names, in date order.

    `games` and `stints` hold trusted games only. `player_games` also holds the shots of games
    whose lineups are in doubt, with null seconds. All three carry `season`, `season_type` and
    `game_date`, and `stints` also `home_team_id` and `away_team_id`. `left_out` lists the
    finished games that are missing or quarantined.
    """

    games: pl.DataFrame
    stints: pl.DataFrame
    player_games: pl.DataFrame
    players: pl.DataFrame
    left_out: pl.DataFrame = field(default_factory=LEFT_OUT.to_frame)

    def where(self, *conditions: pl.Expr) -> Self:
        return replace(
            self,
            games=self.games.filter(*conditions),
            stints=self.stints.filter(*conditions),
            player_games=self.player_games.filter(*conditions),
            left_out=self.left_out.filter(*conditions),
        )

    def until(self, day: date) -> Self:
        return self.where(pl.col("game_date") <= day)

    def before(self, season: str) -> Self:
        return self.where(pl.col("season") < season)

    def regular_season(self, season: str) -> Self:
        return self.where(pl.col("season") == season, pl.col("season_type") == "regular")
