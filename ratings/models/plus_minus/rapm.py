"""The published RAPM: offence and defence in one season, weighted by possessions."""

from ..history import History
from .bootstrap import draw_effects
from .design import offense_defense
from .ridge import fit_ridge
from .summary import Rated, summarise

__all__ = ["DEFAULT_PENALTY", "Rated", "rate"]

# What cross-validation picks on a full NBA season, give or take.
DEFAULT_PENALTY = 3000.0


def rate(history: History, penalty: float, draws: int, seed: int) -> Rated:
    """Rate everyone who played in `history`, which is one regular season to date."""
    stints = history.stints.sort("game_id", "period", "stint")
    design = offense_defense(stints, players=history.player_games["player_id"])
    fit = fit_ridge(design, penalty)
    return summarise(history, design.players, fit.effects, draw_effects(fit, 2.0, draws, seed))
