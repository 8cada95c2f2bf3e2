"""Who rose and fell, and why."""

from datetime import date
from typing import NamedTuple

import polars as pl

from .rows import Row, rows_by
from .writer import Site

SHOWN = 10
# By the argument of the `movers` macro.
PERIODS = {0: "Since the last version", 1: "Over a day", 7: "Over a week"}


class Period(NamedTuple):
    title: str
    since: date
    risers: dict[str, list[Row]]
    fallers: dict[str, list[Row]]


def write(site: Site) -> None:
    data = site.data
    periods: list[Period] = []
    for days, title in PERIODS.items():
        if days == 0 and data.snapshot.version == 1:
            continue
        moves = data.read("movers", days=days)
        if not (moves["change"] != 0).any():
            continue
        since = moves["from_date"][0]
        # After a break in the schedule, two periods can reach back to the same snapshot.
        if all(period.since != since for period in periods):
            risers, fallers = (_largest(moves, sign) for sign in (1, -1))
            periods.append(Period(title, since, risers, fallers))
    site.write("movers.html", "site/movers.html", periods=periods)
    site.write("movers.md", "markdown/movers.md", periods=periods)


def _largest(moves: pl.DataFrame, sign: int) -> dict[str, list[Row]]:
    moved = moves.filter(sign * pl.col("change") > 0)
    return rows_by(moved.group_by("model", maintain_order=True).head(SHOWN), "model")
