import polars as pl
import pytest

from ratings.errors import RatingsError
from tests.support.files import flat_actions, imported, v2, write


def events(tmp_path, table, **columns):
    table = table.with_columns(pl.Series(name, values) for name, values in columns.items())
    return imported(write(tmp_path / "saved.csv", table.write_csv())).events


@pytest.mark.parametrize(
    "clocks",
    [
        ["12:00:00", "11:42:00", "00:45:00", "00:00:00"],
        ["12:00:00 PM", "11:42:00 AM", "12:45:00 AM", "12:00:00 AM"],
        ["12:00 PM", "11:42 AM", "12:45 AM", "12:00 AM"],
        ["00:12:00", "00:11:42", "00:00:45", "00:00:00"],
        [f"1899-12-30 {time}:00" for time in ("12:00", "11:42", "00:45", "00:00")],
        ["0.5", "0.4875", "0.03125", "0"],
    ],
)
def test_clocks_that_became_times_of_day(tmp_path, clocks):
    assert events(tmp_path, v2(), PCTIMESTRING=clocks)["clock"].to_list() == [720, 702, 45, 0]


def test_a_column_with_no_clock_in_it_is_refused(tmp_path):
    with pytest.raises(RatingsError, match="line 2: PCTIMESTRING '###' is not a game clock"):
        events(tmp_path, v2(), PCTIMESTRING=["###"] * 4)


@pytest.mark.parametrize(
    "score", ["2-Jan", "Jan-02", "1/2/2025", "2025-01-02", "01-02-25", "45659"]
)
def test_a_score_that_became_a_date_is_dropped_not_misread(tmp_path, score):
    read = events(tmp_path, v2(), SCORE=[None, "0 - 2", score, "1 - 2"])
    assert read["points"].to_list() == [0, 2, 1, 0]
    assert read["home_score", "away_score"].row(2) in [(None, None), (2, 1)]


def test_curly_apostrophes_still_give_distances(tmp_path):
    read = events(tmp_path, v2(), HOMEDESCRIPTION=[None, "Šarić 2’ Layup", None, None])
    assert read["distance"][1] == 2


@pytest.mark.parametrize(
    "trip", [("2-Jan", "2-Feb"), ("01-Feb", "02-Feb"), ("1/2/2025", "2025-02-02")]
)
def test_free_throws_that_became_dates(tmp_path, trip):
    read = events(tmp_path, flat_actions(), subType=["start", "Layup", *trip, "end"])
    assert read.equals(events(tmp_path, flat_actions()))
