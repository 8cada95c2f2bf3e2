from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import stats

from ratings.models.plus_minus import rapm
from tests.support.stints import history_of, simulate_stints

STINTS, TRUTH = simulate_stints(games=90)
HISTORY = history_of(STINTS)


def rate(history=HISTORY, penalty=3000, seed=1):
    return rapm.rate(history, penalty, 400, seed)


def test_estimates_are_ridge_toward_playing_time_and_toward_zero_with_every_point_counted():
    stints = STINTS.with_columns(
        pl.when(pl.col("stint") > 2).then("home_possessions").otherwise(0).alias("home_possessions")
    )
    rows, weights, points = [], [], []
    for stint in stints.to_dicts():
        for side, other in [("home", "away"), ("away", "home")]:
            row = np.zeros(110)
            row[np.array(stint[f"{side}_players"]) - 1] = 1
            row[np.array(stint[f"{other}_players"]) + 53] = -1
            row[108:] = 1, side == "home"
            rows.append(row)
            weights.append(stint[f"{side}_possessions"])
            points.append(stint[f"{side}_points"])
    x = np.array(rows)
    system = x.T * weights @ x + np.diag([3000] * 108 + [0, 0])
    plain = np.linalg.solve(system, 100 * x.T @ points)
    # The same with two more columns, the slopes, penalised toward the usual ones.
    possessions = (weights @ abs(x[:, :108])).reshape(2, -1).mean(axis=0)
    times = np.kron(np.eye(2), stats.zscore(possessions**0.5)[:, None])
    x, penalties = np.c_[x, x[:, :108] @ times], 3000 * (np.array([2.0, 1.7]) / 0.6) ** 2
    system = x.T * weights @ x + np.diag([3000] * 108 + [0, 0, *penalties])
    solved = np.linalg.solve(system, 100 * x.T @ points + np.r_[[0] * 110, penalties * [1.3, 0.1]])

    table = rate(history_of(stints)).table
    for prefix, effects in (("plain_", plain[:108]), ("", solved[:108] + times @ solved[110:])):
        for side, expected in zip(("offense", "defense"), effects.reshape(2, -1), strict=True):
            expected = expected - np.average(expected, weights=possessions)
            np.testing.assert_allclose(table[prefix + side], expected, atol=1e-8)
    np.testing.assert_allclose(table["net"], table["offense"] + table["defense"])
    assert rapm.net_ratings(history_of(stints), 3000).equals(table["player_id", "net"])


def test_higher_is_better_at_both_ends():
    table = rate().table
    assert np.corrcoef(table["offense"], TRUTH[:, 0])[0, 1] > 0.5
    assert np.corrcoef(table["defense"], TRUTH[:, 1])[0, 1] > 0.5


def test_only_the_seed_changes_the_draws():
    shuffled = replace(
        HISTORY,
        stints=HISTORY.stints.sample(fraction=1, shuffle=True, seed=3),
        player_games=HISTORY.player_games.reverse(),
        players=HISTORY.players.head(0),
    )
    first, again, reseeded = rate(), rate(shuffled), rate(seed=2)
    assert_frame_equal(first.table, again.table, check_exact=True)
    assert np.array_equal(first.draws, again.draws)
    assert first.table["net"].equals(reseeded.table["net"])
    assert not np.array_equal(first.draws, reseeded.draws)


def test_ranks_are_among_qualified_players_and_lie_in_their_ranges():
    cameo = pl.when(pl.col("player_id") <= 3).then(10.0).otherwise("seconds").alias("seconds")
    rated = rate(replace(HISTORY, player_games=HISTORY.player_games.with_columns(cameo)))
    assert rated.qualifying_minutes == round(500 * 30 / 82)
    assert rated.table.head(3)["rank", "rank_low", "rank_high"].rows() == [(None,) * 3] * 3
    ranked = rated.table.slice(3).sort("net", descending=True)
    assert ranked["rank"].to_list() == list(range(1, 52))
    assert ranked["rank"].is_between(ranked["rank_low"], ranked["rank_high"]).all()
    assert ranked["rank_high"].max() == 51


def test_no_end_is_moved_to_hold_an_estimate():
    rated = rate(history_of(STINTS.head(28)))
    ends = np.sort(rated.draws)[:, [9, -10]]
    np.testing.assert_array_equal(rated.table["net_low", "net_high"], ends)
    ranked = rated.table["rank"].is_not_null().to_numpy()
    ranks = np.sort(stats.rankdata(-rated.draws[ranked], axis=0))[:, [9, -10]]
    np.testing.assert_array_equal(rated.table.filter(ranked)["rank_low", "rank_high"], ranks)


def test_the_stored_draws_give_the_published_intervals():
    rated = rate()
    assert (rated.draws.shape, rated.draws.dtype) == ((54, 400), np.float32)
    bounds = np.quantile(rated.draws, [0.025, 0.975], axis=1).T
    np.testing.assert_allclose(rated.table["net_low", "net_high"], bounds, atol=1)


def test_a_player_has_his_latest_team_and_a_row_even_if_his_only_game_is_in_doubt():
    doubted = HISTORY.player_games.sort("game_id").tail(2)
    doubted = doubted.with_columns(
        game_id=pl.lit("0022400999"),
        player_id=pl.Series([1, 99], dtype=pl.Int32),
        team_id=pl.lit(77, pl.Int64),
        seconds=None,
        offensive_possessions=None,
        defensive_possessions=None,
    )
    games = pl.concat([HISTORY.player_games, doubted], how="vertical_relaxed")
    table = rate(replace(HISTORY, player_games=games)).table
    assert table["team_id"][0] == 77
    newcomer = table.row(-1, named=True)
    assert [newcomer[name] for name in ("player_id", "minutes", "rank")] == [99, 0, None]
    assert newcomer["net"] < 0
    assert newcomer["net_high"] - newcomer["net_low"] > 8


@pytest.mark.parametrize("stints", [1, 14, 28])
@pytest.mark.parametrize("scoreless", [False, True])
def test_opening_night_ranks_someone_and_admits_that_it_knows_nothing(stints, scoreless):
    night = STINTS.head(stints).with_columns(pl.col("^.*_points$") * (not scoreless))
    table = rate(history_of(night.with_columns(seconds=400.0))).table
    assert table["rank"].min() == 1
    assert (table["net_high"] - table["net_low"]).is_between(7, 16).all()
    assert table["net"].is_between(table["net_low"], table["net_high"]).all()


@pytest.mark.parametrize(("spread", "penalty"), [(2, 3000), (5, 3000), (2, 100), (2, 1e6)])
def test_intervals_cover_planted_effects_whatever_the_league_and_penalty(spread, penalty):
    inside = []
    for seed in range(12):
        stints, truth = simulate_stints(games=200, teams=10, seed=seed, spread=spread)
        table, net = rate(history_of(stints), penalty).table, truth.sum(axis=1)
        net -= np.average(net, weights=table["possessions"])
        inside += list((table["net_low"].to_numpy() <= net) & (net <= table["net_high"].to_numpy()))
    assert 0.92 < np.mean(inside) < 0.985
