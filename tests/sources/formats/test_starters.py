import pytest

from ratings.errors import RatingsError
from ratings.sources.formats.starters import STARTERS, read_starters
from tests.support.files import write


def corrections(tmp_path, players, period=5):
    rows = "".join(f"22400001;{period};9;{player}\n" for player in players)
    return read_starters(write(tmp_path / "a.csv", f"Game ID;Period;Team ID;Player ID\n{rows}"))


def test_five_starters_are_read(tmp_path):
    rows = corrections(tmp_path, [1, 2, 3, 4, 5, 5]).rows()
    assert rows == [("0022400001", 5, 9, player) for player in range(1, 6)]


def test_no_file_and_no_rows_mean_no_corrections(tmp_path):
    for table in (read_starters(tmp_path / "absent.csv"), corrections(tmp_path, [])):
        assert (table.schema, table.height) == (STARTERS, 0)


def test_a_lineup_needs_five_different_players_and_a_real_period(tmp_path):
    with pytest.raises(RatingsError, match="line 2: team 9 has 4 starters in period 5"):
        corrections(tmp_path, [1, 2, 3, 4, 4])
    with pytest.raises(RatingsError, match="periods count from 1"):
        corrections(tmp_path, range(1, 6), period=0)
