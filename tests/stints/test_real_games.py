import pytest

from benchmarks.accuracy import imported, measure


@pytest.mark.parametrize("season", ["2022-23", "2024-25"])
def test_a_season_agrees_with_the_official_record(real_data, season):
    with imported(real_data / "seasons" / season) as con:
        found = measure(con, real_data / "reference")
    assert found["games"] > 1300
    assert found["ok"] >= 99.9
    assert found["points outside stints"] == 0
    assert found["equal in the rest"] >= 99.8
    assert found["games with other shots"] == 0
    if season == "2022-23":
        assert found["playoff seconds within 10"] >= 99.5
    else:
        assert found["possessions within 1"] >= 99
        assert abs(found["mean difference"]) < 0.1


def test_raw_livedata_games_agree_exactly(real_data):
    with imported(real_data / "live" / "games") as con:
        found = measure(con, real_data / "reference")
        assert con.execute("FROM mismatches").fetchall() == []
    assert (found["games"], found["ok"], found["plus-minus equal"]) == (44, 100, 100)
