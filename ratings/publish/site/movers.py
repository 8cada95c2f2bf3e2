"""Who rose and fell, and why."""

from datetime import date, timedelta
from typing import NamedTuple

import polars as pl

from ...resources import sql
from ...warehouse.connection import value
from .rows import Row, rows_by
from .writer import Site

SHOWN = 10
DAYS_BACK = (0, 1, 7)  # the arguments of the `movers` macro


class Period(NamedTuple):
    title: str
    since: date
    risers: dict[str, list[Row]]
    fallers: dict[str, list[Row]]


def write(site: Site) -> None:
    data = site.data
    periods: list[Period] = []
    for days in DAYS_BACK:
        if days == 0 and data.snapshot.version == 1:
            continue
        moves = data.read("movers", days=days)
        if not (moves["change"] != 0).any():
            continue
        since = moves["from_date"][0]
        # After a break in the schedule, two periods can reach back to the same snapshot.
        if all(period.since != since for period in periods):
            risers, fallers = (_largest(moves, sign) for sign in (1, -1))
            periods.append(
                Period(_title((data.snapshot.as_of - since).days), since, risers, fallers)
            )
    new_method = value(
        data.con,
        sql("queries/method_changed"),
        since=data.snapshot.as_of - timedelta(DAYS_BACK[-1]),
    )
    for name, folder in (("movers.html", "site"), ("movers.md", "markdown")):
        site.write(name, f"{folder}/{name}", periods=periods, new_method=new_method)


def _title(days: int) -> str:
    """The real span, which missed nights or a break make longer than the one asked for."""
    named = {0: "Since the last version", 1: "Over a day", 7: "Over a week"}
    return named.get(days, f"Over {days} days")


def _largest(moves: pl.DataFrame, sign: int) -> dict[str, list[Row]]:
    moved = moves.filter(sign * pl.col("change") > 0)
    return rows_by(moved.group_by("model", maintain_order=True).head(SHOWN), "model")
