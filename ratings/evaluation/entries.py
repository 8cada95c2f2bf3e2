"""What each of our models and baselines says on the eve of a season."""

from datetime import date

import polars as pl

from ..history import History
from ..league import shift_season
from ..models.forecast.preseason import Preseason, opening_ratings
from ..models.plus_minus import rapm
from ..models.plus_minus.tuning import DEFAULT_PENALTY
from .preseason import team_margins

FORECAST, ZERO = "forecast", "zero"
LAST_RAPM, LAST_TEAM = "last season's rapm", "last season's team"


def preseason_entries(
    history: History, season: str, preseason: Preseason, seed: int
) -> dict[str, pl.DataFrame]:
    """Frames of `season, nba_id, rating`, or of `season, team_id, rating` for all its players.

    An entry with nothing to go on is absent.
    """
    entries = {FORECAST: opening_ratings(preseason, history.players, season)}
    last = history.regular_season(shift_season(season, -1))
    if last.games.height:
        fitted = rapm.net_ratings(last, penalty_on(history, last.games["game_date"][-1], seed))
        entries[LAST_RAPM] = fitted.select(season=pl.lit(season), nba_id="player_id", rating="net")
        entries[LAST_TEAM] = team_margins(last.games).select(
            "team_id", season=pl.lit(season), rating=pl.col("margin") / 5
        )
    return {name: ratings for name, ratings in entries.items() if ratings.height}


def penalty_on(history: History, day: date, seed: int) -> float:
    """The λ that the weekly job would choose after the games of `day`."""
    stints = history.stints.join(rapm.tuning_window(history.games, day), on="game_id", how="semi")
    return rapm.tune(stints, seed).penalty if stints.height else DEFAULT_PENALTY
