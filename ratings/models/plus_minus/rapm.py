"""The published RAPM: offense and defense in one season, weighted by possessions."""

import polars as pl

from ...history import History
from .design import offense_defense
from .population import draw_truth
from .ridge import Ridge, fit_ridge
from .stints import in_order
from .summary import Rated, net_of, summarise
from .threads import one_thread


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


def _fit(history: History, penalty: float) -> Ridge:
    everyone = history.player_games["player_id"]
    return fit_ridge(offense_defense(in_order(history.stints), players=everyone), penalty)
