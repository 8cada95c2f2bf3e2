import numpy as np
import polars as pl
import pytest

from ratings.errors import RatingsError
from ratings.evaluation.preseason import score, team_margins
from ratings.history import History

STRENGTH = {1: 6, 2: 1, 3: -3, 4: -4}


def league(season="2024-25"):
    """A double round robin decided by strength and 3 points at home. Team t has players t1, t2."""
    pairs = [(home, away) for home in STRENGTH for away in STRENGTH if home != away]
    games = pl.DataFrame(
        {
            "game_id": f"{season}/{home}{away}",
            "season": season,
            "season_type": "regular",
            "home_team_id": home,
            "away_team_id": away,
            "home_points": 103 + STRENGTH[home],
            "away_points": 100 + STRENGTH[away],
        }
        for home, away in pairs
    )
    player_games = pl.DataFrame(
        {
            "game_id": f"{season}/{home}{away}",
            "season": season,
            "season_type": "regular",
            "team_id": team,
            "player_id": 10 * team + place,
            "seconds": seconds,
        }
        for home, away in pairs
        for team in (home, away)
        for place, seconds in [(1, 300.0), (2, 100.0)]
    )
    return History(games, games, player_games, pl.DataFrame())


def rated(by_player, season="2024-25"):
    return pl.DataFrame(
        {"season": season, "nba_id": list(by_player), "rating": list(by_player.values())}
    )


def truth(factor=1.0, shift=0.0):
    return rated(
        {10 * t + place: factor * s / 5 + shift for t, s in STRENGTH.items() for place in (1, 2)}
    )


def values(history, ratings):
    return dict(score(history, {"ours": ratings}, "ours").select("measure", "value").iter_rows())


def test_margins_are_adjusted_for_an_uneven_schedule():
    games = league().games.filter((pl.col("home_team_id") != 1) | (pl.col("away_team_id") == 4))
    assert team_margins(games)["margin"].to_list() == pytest.approx(list(STRENGTH.values()))


def test_true_ratings_score_perfectly_at_any_level():
    assert values(league(), truth(shift=7)) == pytest.approx(
        {"team_rmse": 0, "game_r2": 1, "slope": 1}, abs=1e-8
    )


def test_ratings_twice_too_wide_have_half_the_slope():
    spread = np.std(list(STRENGTH.values()))
    assert values(league(), truth(2)) == pytest.approx(
        {"team_rmse": spread, "game_r2": 1, "slope": 0.5}
    )


def test_unrated_players_count_minus_two_by_their_minutes():
    starters = rated({10 * t + 1: (s / 5 + 0.25 * 2) / 0.75 for t, s in STRENGTH.items()})
    one_reserve = pl.concat([starters, rated({12: -2.0})])
    assert values(league(), one_reserve)["team_rmse"] == pytest.approx(0, abs=1e-8)


def test_ratings_that_are_all_alike_have_no_slope():
    measured = values(league(), truth(0, shift=0.1))
    assert (measured["game_r2"], measured["slope"]) == (0, None)


def test_differences_are_paired():
    table = score(league(), {"a": truth(2), "b": truth(2.01)}, "a")
    row = table.filter(entry="b", measure="team_rmse").row(0, named=True)
    assert 0 < row["difference_low"] < row["difference"] < row["difference_high"] < 0.1
    assert row["high"] - row["low"] > 1


def test_ratings_of_no_stored_season_are_refused():
    with pytest.raises(RatingsError, match="No stored season"):
        values(league("2022-23"), truth())


def test_a_player_rated_twice_is_refused():
    with pytest.raises(RatingsError, match="twice"):
        values(league(), pl.concat([truth(), truth()]))


def test_lebron_scores_what_the_benchmark_method_gives(real_data):
    lebron = pl.read_csv(real_data / "reference" / "lebron_preseason.csv")
    games, logs = [], []
    for season in lebron["season"].unique():
        folder = real_data / "seasons" / season
        labels = {"season": pl.lit(season), "season_type": pl.lit("regular")}
        log = pl.read_csv(folder / "player_gamelogs.csv.gz").rename(str.lower)
        logs.append(log.select("game_id", "team_id", "player_id", seconds="min", **labels))
        points = log.group_by("game_id", "team_id").agg(points=pl.sum("pts"))
        played = pl.read_csv(folder / "games.csv").with_columns(**labels)
        for side in ("home", "away"):
            columns = {name: f"{side}_{name}" for name in ("team_id", "points")}
            played = played.join(points.rename(columns), on=["game_id", f"{side}_team_id"])
        games.append(played)
    history = History(pl.concat(games), pl.concat(games), pl.concat(logs), pl.DataFrame())
    measured = values(history, lebron)
    assert (round(measured["team_rmse"], 2), round(measured["game_r2"], 3)) == (3.17, 0.146)
