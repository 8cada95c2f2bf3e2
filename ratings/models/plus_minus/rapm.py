"""The published RAPM: offense and defense in one season, weighted by possessions."""

from datetime import date, timedelta

import polars as pl

from ...history import Games, History, Stints
from .design import offense_defense
from .population import draw_truth
from .ridge import Ridge, fit_ridge
from .stints import in_order
from .summary import Rated, net_of, summarise
from .threads import one_thread
from .tuning import Tuning, cross_validate

# λ is tuned weekly on the last season's worth of games. With too few, the default is better.
RETUNE_AFTER = timedelta(days=7)
WINDOW_GAMES, MIN_GAMES = 1230, 300


@one_thread()
def rate(history: History, penalty: float, draws: int, seed: int) -> Rated:
    """Rate everyone who played in `history`, which is one regular season to date."""
    fit = _fit(history, penalty)
    return summarise(history, fit.design.players, fit.effects, draw_truth(fit, draws, seed))


@one_thread()
def net_ratings(history: History, penalty: float) -> pl.DataFrame:
    """The same estimates without their intervals: `player_id` and `net`."""
    fit = _fit(history, penalty)
    players = fit.design.players
    return players.to_frame().with_columns(net=net_of(fit.effects, len(players)))


def tuning_window(games: Games, day: date) -> Games:
    """The games on which λ is tuned after `day`; none if there are too few."""
    window = games.filter(pl.col("game_date") <= day, season_type="regular").tail(WINDOW_GAMES)
    return window if window.height >= MIN_GAMES else window.clear()


def tune(stints: Stints, seed: int) -> Tuning:
    return cross_validate(offense_defense(in_order(stints)), seed)


def _fit(history: History, penalty: float) -> Ridge:
    everyone = history.player_games["player_id"]
    return fit_ridge(offense_defense(in_order(history.stints), players=everyone), penalty)
