"""Put plays in the order in which they count."""

import polars as pl

from .plays import IS_SUBSTITUTION, IS_TECHNICAL_SHOT, QUARTER_SECONDS, changes, has_detail, is_kind

ROW = pl.int_range(pl.len(), dtype=pl.Int64)


def in_order(plays: pl.DataFrame) -> pl.DataFrame:
    elapsed = ((QUARTER_SECONDS - pl.col("clock")) * 100).round().cast(pl.Int64)
    time = (pl.col("game").cast(pl.Int64) * 2**5 + pl.col("period")) * 2**17 + elapsed
    plays = plays[plays.select((time * 2**16 + pl.col("event")).arg_sort()).to_series()]
    plays = plays.with_columns(
        span=changes("game", "period").cum_sum() - 1,
        moment=changes("game", "period", "clock").cum_sum(),
    )
    return plays[plays.select(_place().arg_sort()).to_series()]


def _place() -> pl.Expr:
    foul = pl.when(is_kind("foul")).then(ROW).forward_fill()
    start = pl.when(changes("moment")).then(ROW).forward_fill()
    tech = pl.when(is_kind("technical")).then(ROW).forward_fill()
    place = (
        pl.when(IS_TECHNICAL_SHOT)
        .then(pl.when(tech >= start).then(tech).otherwise(start - 1))
        .when(is_kind("free_throw"))
        .then(pl.when(foul >= start).then(foul).otherwise(start - 1))
    )
    return (pl.col("moment").cast(pl.Int64) + pl.coalesce(place, ROW) + 1) * 2**32 + ROW
