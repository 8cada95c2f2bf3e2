"""What earlier seasons say of each player on the eve of a season."""

from dataclasses import dataclass

import polars as pl

from ...league import season_name, start_year
from ..history import History
from ..plus_minus.design import offense_defense
from ..plus_minus.ridge import fit_ridge

SEASONS_USED = 4


@dataclass(frozen=True)
class Preseason:
    court: pl.DataFrame


def seasons_before(season: str) -> list[str]:
    """The seasons that `prepare` reads, oldest first."""
    return [season_name(start_year(season) - back) for back in range(SEASONS_USED, 0, -1)]


def prepare(earlier: History, season: str) -> Preseason:
    first = season_name(start_year(season) - SEASONS_USED)
    stints = earlier.before(season).stints.filter(pl.col("season") >= first)
    schema = pl.Schema({"player_id": pl.Int32, "offense": pl.Float64, "defense": pl.Float64})
    if stints.is_empty():
        return Preseason(schema.to_frame())
    design = offense_defense(stints)
    offense, defense = 0.7 * fit_ridge(design, 4000.0).effects.reshape(2, -1)
    return Preseason(design.players.to_frame().with_columns(offense=offense, defense=defense))


def ratings(earlier: History, season: str) -> pl.DataFrame:
    """`season, nba_id, rating` from games before `season` and the player list."""
    return prepare(earlier, season).court.select(
        season=pl.lit(season), nba_id="player_id", rating=pl.col("offense") + pl.col("defense")
    )
