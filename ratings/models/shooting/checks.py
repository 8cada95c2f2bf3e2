"""Reading numbers from a caller's table, with errors that name the row."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ...errors import RatingsError
from .normal import Floats

# Fourth powers of numbers beyond this, or below its inverse, would overflow.
LARGEST = 1e30


def require_columns(table: pl.DataFrame, *columns: str) -> None:
    if missing := [column for column in columns if column not in table.columns]:
        raise RatingsError(
            f"The table has no column named {' or '.join(missing)}. "
            f"Its columns are: {', '.join(table.columns)}."
        )


def shots(table: pl.DataFrame) -> tuple[Floats, Floats]:
    require_columns(table, "made", "attempts")
    made, attempts = numbers(table, "made"), numbers(table, "attempts")
    refuse(table, (made < 0) | (attempts < 0), "a negative count")
    refuse(table, made > attempts, "more made than attempts")
    return made, attempts


def numbers(table: pl.DataFrame, column: str) -> Floats:
    if table[column].dtype.is_nested():
        raise RatingsError(f"The column {column} holds {table[column].dtype}, not numbers.")
    values = table[column].cast(pl.Float64, strict=False).to_numpy()
    refuse(table, ~(np.abs(values) < LARGEST), f"no usable number under {column}")
    return values


def refuse(table: pl.DataFrame, faulty: NDArray[np.bool_], fault: str) -> None:
    if faulty.any():
        row = int(faulty.argmax())
        name = f" ({table['name'][row]!r})" if "name" in table.columns else ""
        raise RatingsError(f"Row {row + 1}{name} has {fault}.")
