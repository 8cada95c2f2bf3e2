"""A user's corrections to who started a period."""

from pathlib import Path
from typing import Annotated

import polars as pl

from ...errors import RatingsError
from ..tabular.tables import LINE, read_table

STARTERS = pl.Schema(
    {"game_id": pl.String, "period": pl.Int8, "team_id": pl.Int32, "player_id": pl.Int32}
)
Starters = Annotated[pl.DataFrame, STARTERS]
LINEUP = ["game_id", "period", "team_id"]


def read_starters(path: Path) -> Starters:
    """One row per starter, five for each team and period corrected. No file means none."""
    if not path.exists():
        return STARTERS.to_frame()
    rows = read_table(path, STARTERS, STARTERS, filled=STARTERS, numbered=True)
    rows = rows.unique(STARTERS.names(), keep="first", maintain_order=True)
    lineups = rows.group_by(LINEUP, maintain_order=True).agg(pl.col(LINE).first(), pl.len())
    for game, period, team, line, players in lineups.iter_rows():
        if period < 1:
            raise RatingsError(f"{path}, line {line}: periods count from 1.")
        if players != 5:
            raise RatingsError(
                f"{path}, line {line}: team {team} has {players} starters in period {period} of "
                f"game {game}. List all five."
            )
    return rows.drop(LINE)
