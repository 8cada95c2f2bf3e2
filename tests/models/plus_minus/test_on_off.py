import polars as pl
import pytest

import ratings

STINTS = pl.DataFrame(
    {
        "game_id": [1, 1, 2],
        "home_team_id": "X",
        "away_team_id": "Y",
        "home_players": [["A"], ["B"], ["B"]],
        "away_players": [["C"], ["C"], ["C"]],
        "seconds": [300, 120, 600],
        "home_possessions": [10, 4, 21],
        "away_possessions": [8, 5, 20],
        "home_points": [12, 4, 21],
        "away_points": [8, 10, 20],
    }
)


def row(stints, player):
    return ratings.on_off(stints).row(by_predicate=pl.col("name") == player, named=True)


def test_off_court_is_the_rest_of_the_teams_season():
    assert row(STINTS, "A") == {
        "player_id": "A",
        "name": "A",
        "minutes": 5,
        "possessions": 9,
        "plus_minus": 4,
        "on_net": pytest.approx(120 - 100),
        "off_net": pytest.approx(100 - 120),
        "off_possessions": 25,
        "difference": pytest.approx(40),
        "low": pytest.approx(40 - 231.3 * (1 / 10 + 1 / 8 + 2 / 25) ** 0.5, abs=0.1),
        "high": pytest.approx(40 + 231.3 * (1 / 10 + 1 / 8 + 2 / 25) ** 0.5, abs=0.1),
    }


@pytest.mark.parametrize("dated", [True, False])
def test_games_before_he_joined_are_not_off_court(dated):
    before = STINTS.head(1).with_columns(
        game_id=pl.lit(0, pl.Int64), away_players=["D"], home_players=["B"]
    )
    elsewhere = before.with_columns(
        game_id=pl.lit(-1, pl.Int64), home_team_id=pl.lit("Z"), home_players=["A"]
    )
    stints = pl.concat([elsewhere, before, STINTS])
    if dated:
        stints = stints.with_columns(game_date=pl.col("game_id").cast(pl.Date))
    assert row(stints, "A")["off_possessions"] == 4.5


def test_a_traded_player_is_compared_within_each_team():
    """Each team does exactly as well without him, but he plays more for the better one."""
    stints = pl.DataFrame(
        {
            "game_id": [1, 1, 2, 2],
            "home_team_id": ["X", "X", "Z", "Z"],
            "away_team_id": "Y",
            "home_players": [["A"], ["B"], ["A"], ["D"]],
            "away_players": [["C"]] * 4,
            "home_possessions": [30, 10, 10, 30],
            "away_possessions": [30, 10, 10, 30],
            "home_points": [36, 12, 8, 24],
            "away_points": [30, 10, 10, 30],
        }
    )
    traded = row(stints, "A")
    assert [traded[name] for name in ("on_net", "off_net", "difference")] == pytest.approx(
        [10, 10, 0]
    )
    variance = (0.75**2 + 0.25**2) * (2 / 30 + 2 / 10)
    assert traded["high"] == pytest.approx(231.3 * variance**0.5, abs=0.1)


def test_without_teams_it_is_the_rest_of_his_games():
    assert row(STINTS.drop("home_team_id"), "A")["off_net"] == pytest.approx(100 - 200)


def test_other_seasons_are_not_his_time_off():
    seasons = STINTS.with_columns(season=pl.Series(["2023-24", "2023-24", "2024-25"]))
    assert row(seasons, "A")["off_net"] == pytest.approx(100 - 200)


def test_a_player_who_never_sits_has_no_off_rating():
    always = row(STINTS, "C")
    assert (always["plus_minus"], always["off_net"], always["difference"]) == (1, None, None)
