"""Frames as CSV that a spreadsheet shows rather than runs."""

import polars as pl

from .formats import FORMULA, spreadsheet_text


def for_spreadsheets(table: pl.DataFrame) -> pl.DataFrame:
    """`spreadsheet_text` for every text cell and column name, a column at a time."""
    guarded = pl.col(pl.String).str.replace(f"^(?:{FORMULA.pattern})", "'$0")
    return table.with_columns(guarded).rename(spreadsheet_text)
