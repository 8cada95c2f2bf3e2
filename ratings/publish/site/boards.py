"""Each model's leaderboard, as a page and as Markdown."""

import polars as pl

from ..catalog import MODELS
from .rows import rows_by
from .writer import Site


def write(site: Site) -> None:
    edition = site.edition
    ratings = rows_by(edition.ratings, "model")
    for model in MODELS:
        board = {"model": model, "ratings": ratings[model.key], "axis": edition.rating_axis}
        site.write(model.page, "site/board.html", **board, teams=teams_in(edition.leaderboard))
        site.write(model.markdown, "markdown/board.md", **board)


def teams_in(players: pl.DataFrame) -> list[str]:
    """The choices of a board's team filter."""
    return players["team"].unique().sort().to_list()
