"""`ratings shrink`: shrink a user's own table."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ratings.errors import RatingsError

from .options import Format, FormatOption
from .output import show_frame

ADDED = ("raw", "estimate", "low", "high")


class Method(StrEnum):
    EMPIRICAL_BAYES = "empirical-bayes"
    JAMES_STEIN = "james-stein"


def shrink(
    file: Annotated[Path, typer.Argument(help="A table of name, made, attempts.")],
    method: Annotated[
        Method,
        typer.Option(
            help="empirical-bayes shrinks each row by its attempts, james-stein all alike."
        ),
    ] = Method.EMPIRICAL_BAYES,
    toward: Annotated[
        float | None,
        typer.Option(
            metavar="FRACTION",
            help="For james-stein: a value to shrink toward, such as 0.36.  [default: the mean]",
        ),
    ] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Shrink any table of makes and attempts, adding raw, estimate and a 95% interval."""
    from ratings import empirical_bayes, james_stein
    from ratings.sources.formats.shots import read_shots

    if toward is not None and method is not Method.JAMES_STEIN:
        raise RatingsError("--toward goes with --method james-stein.")
    table = read_shots(file)
    # The user's own columns are kept even when they share a name with ours.
    for name in set(ADDED).intersection(table.columns):
        kept = name
        while kept in table.columns:
            kept = f"given_{kept}"
        table = table.rename({name: kept})
    shots = table.select("made", "attempts")
    shrunk = james_stein(shots, toward) if method is Method.JAMES_STEIN else empirical_bayes(shots)
    show_frame(table.hstack(shrunk.select(ADDED)), format)
