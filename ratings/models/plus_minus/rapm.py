"""The published RAPM: offence and defence in one season, weighted by possessions."""

from ..history import History
from .design import offense_defense
from .population import draw_truth
from .ridge import fit_ridge
from .stints import in_order
from .summary import Rated, summarise


def rate(history: History, penalty: float, draws: int, seed: int) -> Rated:
    """Rate everyone who played in `history`, which is one regular season to date."""
    design = offense_defense(in_order(history.stints), players=history.player_games["player_id"])
    fit = fit_ridge(design, penalty)
    return summarise(history, design.players, fit.effects, draw_truth(fit, draws, seed))
