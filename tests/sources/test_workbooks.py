"""Tables as Excel saves them: as a workbook, or as text in its own encodings."""

from datetime import date

import polars as pl
import pytest

from ratings.errors import RatingsError
from ratings.sources.formats.shots import read_shots
from tests.support.files import imported, workbook, write

ROWS = [["name", "made", "attempts"], ["José Šaric", 3, 10], ["D’Angelo", 4, 1200]]
TEXT = "".join(",".join(map(str, row)) + "\r\n" for row in ROWS)
SAVED = {
    **{f"{code}.csv": TEXT.encode(code) for code in ("utf-8", "utf-8-sig", "cp1252", "utf-16")},
    "unicode.txt": TEXT.replace(",", "\t").encode("utf-16"),
    "book.xlsx": workbook(Shots=ROWS),
    "renamed.csv": workbook(Shots=ROWS),
    "titled.xlsx": workbook(Notes=[["By me"]], Empty=[], Shots=[["Threes"], [], *ROWS]),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_table(tmp_path, name):
    assert read_shots(write(tmp_path / name, SAVED[name])).rows() == list(map(tuple, ROWS[1:]))


def test_every_sheet_is_imported_with_its_dates_and_ids(tmp_path):
    book = workbook(
        Games=[["game_id", "game_date", "home_team_id"], [22400061, date(2025, 2, 1), 1610612738]],
        Players=[["player_id", "name", "birth_date"], [7, "Nikola Jokić", date(1995, 2, 19)]],
    )
    batch = imported(write(tmp_path / "book.xlsx", book))
    listed = batch.listings.select(pl.col("game_id", "game_date", "home_team_id")).rows()
    assert listed == [("0022400061", date(2025, 2, 1), 1610612738)]
    assert batch.players["name", "birth_date"].rows() == [("Nikola Jokić", date(1995, 2, 19))]


@pytest.mark.parametrize(
    ("sheets", "said"),
    [
        ({"A": ROWS, "B": ROWS}, "holds 2 such tables"),
        ({"A": []}, "holds 0 such tables"),
        ({"A": [[], *ROWS, ["Bo", "x", 1]]}, "book.xlsx:A, line 5: made 'x' is not a number"),
        ({"A": {"A1": "name", "XFD1048576": "x"}}, "reaches cell XFD1048576"),
    ],
)
def test_a_mistake_is_named(tmp_path, sheets, said):
    with pytest.raises(RatingsError, match=said):
        read_shots(write(tmp_path / "book.xlsx", workbook(**sheets)))
