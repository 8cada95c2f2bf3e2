"""A cross-validation curve as a picture that stands alone."""

from typing import TYPE_CHECKING

import polars as pl
from jinja2 import Template

from ..errors import RatingsError
from ..resources import TEMPLATES
from . import formats
from .site import charts

if TYPE_CHECKING:
    from ..models.plus_minus.tuning import Tuning


def curve_svg(tuning: "Tuning | None") -> str:
    """SVG of held-out error against λ, with one standard error either side and the best marked."""
    if tuning is None:
        raise RatingsError("This fit was not cross-validated. Give `folds`, and no penalty.")
    curve = tuning.curve.with_columns(
        power=pl.col("penalty").log10(),
        low=pl.col("error") - pl.col("standard_error"),
        high=pl.col("error") + pl.col("standard_error"),
    )
    x = charts.covering(curve["power"], label=lambda power: penalty_text(10**power), ticks=6)
    y = charts.covering(curve["low"], curve["high"], label=formats.whole).upright()
    places = curve.with_columns(x.place("power"), *map(y.place, ("low", "error", "high")))
    source = TEMPLATES.joinpath("curve.svg.j2").read_text(encoding="utf-8")
    template: Template = Template(source, trim_blocks=True, lstrip_blocks=True)
    return template.render(
        x=x,
        y=y,
        points=places.to_dicts(),
        best=places.row(by_predicate=pl.col("penalty") == tuning.penalty, named=True),
        penalty=penalty_text(tuning.penalty),
        folds=tuning.folds,
    )


def penalty_text(penalty: float) -> str:
    """`3,054` or `0.25`."""
    return formats.whole(penalty) if penalty >= 100 else f"{penalty:.3g}"
