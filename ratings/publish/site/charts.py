"""Where marks go on a chart. Places are percentages, so one drawing fits any width."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple

import polars as pl

from .. import formats

MARGIN = 0.03  # Of an axis's length at each end, to keep marks off the edge.
ROUND_STEPS = (1, 2, 5, 10)
TEXT_BAR = 21  # Characters.
EPOCH = date(1970, 1, 1)

RATING = partial(formats.signed, digits=0)
PERCENTAGE = partial(formats.percent, digits=0)


class Tick(NamedTuple):
    place: float
    label: str
    is_zero: bool


# Compared by identity, which makes it a cheap key for the drawn axes.
@dataclass(frozen=True, eq=False)
class Axis:
    """A linear scale from `start` at 0% to `end` at 100%. A vertical one starts at its top."""

    start: float
    end: float
    marks: tuple[tuple[float, str], ...]

    def at(self, value: float) -> float:
        return round(100 * (value - self.start) / (self.end - self.start), 1)

    def place(self, column: str | pl.Expr) -> pl.Expr:
        values = (pl.col(column) if isinstance(column, str) else column).to_physical()
        return ((values - self.start) * (100 / (self.end - self.start))).round(1)

    def upright(self) -> "Axis":
        return Axis(self.end, self.start, self.marks)

    @property
    def zero(self) -> float:
        return self.at(0)

    @property
    def ticks(self) -> list[Tick]:
        return [Tick(self.at(value), label, value == 0) for value, label in self.marks]


def covering(
    *columns: pl.Series, label: Callable[[float], str], ticks: int = 4, finest: float = 1
) -> Axis:
    """An axis over these values, with about `ticks` round marks no closer than `finest`."""
    values = pl.concat([column.cast(pl.Float64) for column in columns]).drop_nulls().to_numpy()
    low, high = (float(values.min()), float(values.max())) if values.size else (0.0, 0.0)
    margin = max(MARGIN * (high - low), finest / 2 if high - low < finest else 0)
    low, high = low - margin, high + margin
    rough = max((high - low) / (ticks + 1), finest)
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * each for each in ROUND_STEPS if power * each >= rough)
    marks = (step * count for count in range(math.ceil(low / step), math.floor(high / step) + 1))
    return Axis(low, high, tuple((mark, label(mark)) for mark in marks))


def calendar(first: date, last: date) -> Axis:
    """An axis of dates, marked at its ends and evenly between."""
    first = min(first, last - timedelta(days=3))
    days = [first + (last - first) * part / 3 for part in range(4)]
    marks = tuple(((day - EPOCH).days, formats.short_date(day)) for day in days)
    margin = MARGIN * (last - first).days
    return Axis(marks[0][0] - margin, marks[-1][0] + margin, marks)


def bar(axis: Axis, name: str, low: str, value: str, high: str) -> pl.Expr:
    """A column that the `bar` macro draws: an estimate on its interval."""
    return pl.concat_list(axis.place(low), axis.place(value), axis.place(high)).alias(name)


def text_bar(places: list[float], zero: float = -100) -> str:
    """The same bar in characters, for Markdown: `··│·━━━●━━━··`. Zero may be off the scale."""
    low, value, high, origin = (round(place * (TEXT_BAR - 1) / 100) for place in (*places, zero))
    cells = ["━" if low <= cell <= high else "·" for cell in range(TEXT_BAR)]
    if 0 <= origin < TEXT_BAR:
        cells[origin] = "┿" if low <= origin <= high else "│"
    cells[value] = "●"
    return "".join(cells)


def point(x: pl.Expr, y: pl.Expr) -> pl.Expr:
    """A point of a path, in tenths of a percent: whole numbers are shorter and quicker to write."""
    return pl.format("{},{}", *((10 * place).round().cast(pl.Int32) for place in (x, y)))


def traces(frame: pl.DataFrame, by: list[str], x: pl.Expr, *ys: pl.Expr) -> pl.DataFrame:
    """For each group, in order, the SVG points of a `line` and of the `band` around it.

    `ys` are the low, middle and high places. The last interval is also a `whisker` and a `dot`.
    """
    low, middle, high = (point(x, y) for y in ys)
    return (
        frame.select(*by, low=low, middle=middle, high=high)
        .group_by(by)
        .agg(
            line=pl.col("middle").str.join(" "),
            top=pl.col("high").str.join(" "),
            bottom=pl.col("low").reverse().str.join(" "),
            whisker=pl.format("{} {}", pl.col("low").last(), pl.col("high").last()),
            dot=pl.col("middle").last(),
        )
        .select(*by, "line", "whisker", "dot", band=pl.format("{} {}", "top", "bottom"))
    )
