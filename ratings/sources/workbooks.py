"""A spreadsheet workbook's sheets as CSV, which the table reader takes from there."""

import re
from collections.abc import Iterator
from zipfile import ZipFile

import fastexcel

from ..errors import RatingsError
from .messages import NotOursError, printable

MAX_CELLS = 50_000_000  # a season of play-by-play has 25 million


def sheets_as_csv(name: str, data: bytes) -> Iterator[tuple[str, bytes]]:
    try:
        book = fastexcel.read_excel(data)
        for title in book.sheet_names:
            sheet = book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string")
            if sheet.height:
                yield (
                    f"{name}:{printable(title)}",
                    sheet.to_polars().write_csv(include_header=False).encode(),
                )
    except fastexcel.FastExcelError:
        raise NotOursError(f"{name} is damaged, encrypted or not a workbook.") from None


def check_extent(name: str, book: ZipFile) -> None:
    """A sheet is held in memory from A1 to its furthest cell, however empty it is between."""
    for part in book.namelist():
        if corner := re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)', book.open(part).read(4096)):
            columns = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
            if columns * int(corner[2]) > MAX_CELLS:
                cell = (corner[1] + corner[2]).decode()
                raise RatingsError(f"{name} reaches cell {cell}; the limit is {MAX_CELLS:,} cells.")
