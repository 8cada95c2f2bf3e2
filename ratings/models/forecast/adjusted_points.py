"""The stints as the forecast reads them: less shooting luck, and allowing for the score."""

from dataclasses import replace

import numpy as np
import polars as pl

from ...history import History
from ...league import QUARTER_SECONDS, REGULATION_PERIODS
from ..plus_minus.design import PER, Design, offense_defense
from ..plus_minus.stints import in_order

# Both chosen on seasons up to 2022-23.
THREE_POINT_LUCK = 0.7  # the share of threes made above the league's rate that is taken away
# Points per 100 added back = SCORE_EFFECT × share of the game played × lead (capped).
SCORE_EFFECT, LARGEST_LEAD = 0.5, 25


def adjusted_design(history: History) -> Design:
    """Offence and defence columns for everyone who played in `history`, which is one season."""
    stints = in_order(history.stints)
    made, tried = (pl.sum(f"home_{n}") + pl.sum(f"away_{n}") for n in ("fg3m", "fg3a"))
    periods_played = pl.col("period") - pl.col("start_clock") / QUARTER_SECONDS
    elapsed = (periods_played / REGULATION_PERIODS).clip(0, 1)
    score_effect = (
        SCORE_EFFECT * elapsed * pl.col("start_margin").clip(-LARGEST_LEAD, LARGEST_LEAD) / PER
    )

    def points(side: str, sign: int) -> pl.Expr:
        luck = 3 * (pl.col(f"{side}_fg3m") - pl.col(f"{side}_fg3a") * (made / tried.clip(1)))
        lost_to_lead = sign * score_effect * pl.col(f"{side}_possessions")
        return pl.col(f"{side}_points") - THREE_POINT_LUCK * luck + lost_to_lead

    adjusted = stints.with_columns(points("home", 1), points("away", -1))
    design = offense_defense(adjusted, players=history.player_games["player_id"])
    # Scoring falls in the playoffs, through no fault of those who reach them.
    playoffs = (stints["season_type"] != "regular").to_numpy()[design.stints]
    return replace(design, controls=np.column_stack([playoffs, design.controls]))
