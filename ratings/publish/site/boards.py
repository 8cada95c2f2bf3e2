"""Each model's leaderboard, as a page and as Markdown."""

import polars as pl

from ..labels import MODELS
from .rows import rows_by
from .writer import Site


def write(site: Site) -> None:
    data = site.data
    ratings = rows_by(data.ratings, "model")
    for model in MODELS:
        board = {"model": model, "ratings": ratings[model.key], "axis": data.rating_axis}
        site.write(model.page, "site/board.html", **board, teams=teams_in(data.leaderboard))
        site.write(model.markdown, "markdown/board.md", **board)


def teams_in(players: pl.DataFrame) -> list[str]:
    """The choices of a board's team filter."""
    return players["team"].unique().sort().to_list()
