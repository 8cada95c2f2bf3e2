"""Frames as the plain rows that templates loop over."""

from collections import defaultdict, namedtuple
from functools import cache
from typing import Any

import polars as pl

Row = Any  # A named tuple with a frame's columns.


def rows(frame: pl.DataFrame) -> list[Row]:
    return list(map(_row_type(*frame.columns)._make, frame.iter_rows()))


def rows_by(frame: pl.DataFrame, *keys: str) -> defaultdict[Any, list[Row]]:
    """The rows for each value of one column, or each tuple of several. Order is kept."""
    groups = defaultdict(list)
    values = frame[keys[0]] if len(keys) == 1 else frame.select(keys).iter_rows()
    for value, row in zip(values, rows(frame), strict=True):
        groups[value].append(row)
    return groups


def row_by(frame: pl.DataFrame, *keys: str) -> dict[Any, Row]:
    """Like `rows_by`, where the keys are unique."""
    return {key: row for key, [row] in rows_by(frame, *keys).items()}


@cache
def _row_type(*columns: str) -> Any:
    return namedtuple("Row", columns)
