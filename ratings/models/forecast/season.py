"""The published forecast: how good each player is today."""

from dataclasses import replace

import polars as pl

from ..history import History
from ..plus_minus.bootstrap import draw_effects
from ..plus_minus.design import offense_defense
from ..plus_minus.ridge import fit_ridge
from ..plus_minus.summary import Rated, summarise
from .preseason import Preseason


def rate(history: History, preseason: Preseason, draws: int, seed: int) -> Rated:
    """Rate everyone who played in `history`, which is one regular season to date."""
    stints = history.stints.sort("game_id", "period", "stint")
    design = offense_defense(stints, players=history.player_games["player_id"])
    known = design.players.to_frame().join(
        preseason.court, on="player_id", how="left", maintain_order="left"
    )
    prior = pl.concat([known["offense"], known["defense"]]).fill_null(-0.5).to_numpy()
    fit = fit_ridge(design, 5000.0, prior)
    rated = summarise(history, design.players, fit.effects, draw_effects(fit, 1.6, draws, seed))
    table = rated.table.with_columns(from_prior=prior.reshape(2, -1).sum(axis=0)).with_columns(
        from_court=pl.col("net") - pl.col("from_prior"),
        wins_above_replacement=(pl.col("net") + 2.5) * pl.col("possessions") / 100 / 33,
    )
    return replace(rated, table=table)


def lacked(history: History, preseason: Preseason) -> list[str]:
    """The inputs that the forecast had to do without."""
    missing = {
        "earlier seasons": preseason.court.is_empty(),
        "birth dates": history.players["birth_date"].is_null().all(),
        "draft picks": history.players["draft_pick"].is_null().all(),
    }
    return [name for name, absent in missing.items() if absent]
