"""What the views claim about chance, in a simulated league whose players never change."""

import shutil

import duckdb
import numpy as np
import polars as pl
import pytest

from ratings.demo_league.season import Season
from ratings.demo_league.truth import abilities
from ratings.jobs.demo import GAMES_SO_FAR, TEAMS
from ratings.models.plus_minus.rapm import net_ratings
from ratings.warehouse.connection import open_published, value
from ratings.warehouse.frames import execute_with, read
from ratings.warehouse.history import read_history
from tests.support.service import database_at

SEASON = "2024-25"


@pytest.fixture
def con(demo_home, tmp_path):
    with duckdb.connect(shutil.copy(demo_home / "ratings.duckdb", tmp_path)) as con:
        yield con


def nights(con):
    asked = "SELECT snapshot_id FROM snapshots WHERE season = $season ORDER BY as_of"
    return read(con, asked, season=SEASON)["snapshot_id"].to_list()


def moves(con, model, old, new):
    return read(con, "FROM changes($old, $new)", old=old, new=new).filter(model=model)


def retune(con, factor):
    """Refit the current snapshot's `rapm` at another λ."""
    con.execute("UPDATE snapshots SET penalty = penalty * ? WHERE kind = 'published'", [factor])
    penalty = value(con, "SELECT penalty FROM current_snapshot")
    execute_with(
        con,
        "UPDATE rating_history AS old SET net = incoming.net FROM incoming, current_snapshot "
        "WHERE (old.snapshot_id, model, old.player_id) "
        "= (current_snapshot.snapshot_id, 'rapm', incoming.player_id)",
        net_ratings(read_history(con, [SEASON]).regular_season(SEASON), penalty),
    )


@pytest.mark.parametrize("model", ["rapm", "forecast"])
def test_luck_alone_marks_a_few_moves_in_a_hundred(con, model):
    ids = nights(con)
    spans = [(old, new) for old in ids for new in ids if new - old in (1, 4)]
    played = pl.concat(moves(con, model, *span) for span in spans).filter(pl.col("new_games") > 0)
    assert played.height > 1000
    assert 0.015 < played["exceeds_noise"].mean() < 0.08


def test_a_forecast_with_no_earlier_seasons_may_move_further_at_first():
    with open_published(database_at(2)) as con:
        assert moves(con, "forecast", 1, 2)["exceeds_noise"].mean() < 0.12


@pytest.mark.parametrize("factor", [0.7, 1.4])
def test_a_new_penalty_is_not_taken_for_a_surprise(con, factor):
    retune(con, factor)
    moved = moves(con, "rapm", *nights(con)[-2:])
    assert moved["cause"].str.contains("new λ").all()
    assert moved["exceeds_noise"].mean() < 0.1


def test_no_move_is_marked_when_no_game_was_added(con):
    old, new = nights(con)[-2:]
    retune(con, 0.1)
    con.execute("DELETE FROM snapshot_games WHERE snapshot_id = ?", [new])
    con.execute(
        "INSERT INTO snapshot_games SELECT ?, game_id, digest FROM snapshot_games "
        "WHERE snapshot_id = ?",
        [new, old],
    )
    moved = moves(con, "rapm", old, new)
    assert moved["change"].abs().max() > 3 and not moved["exceeds_noise"].any()


def test_a_lineups_estimate_beats_raw_and_its_interval_holds_the_truth(con):
    players = abilities(Season(SEASON, TEAMS, GAMES_SO_FAR).players)
    talent = dict(players.select("player_id", "net").rows())
    lineups = read(con, "FROM lineups WHERE season = $season AND possessions >= 20", season=SEASON)
    true = np.array([sum(map(talent.get, five)) for five in lineups["players"]])
    true -= np.average(true, weights=lineups["possessions"])
    low, high, raw, estimate = lineups.select("low", "high", "raw", "estimate").to_numpy().T
    error = np.sqrt(np.mean((estimate - true) ** 2))
    assert error < np.sqrt(np.mean((raw - true) ** 2)) / 3
    assert np.mean((low < true) & (true < high)) > 0.9
    assert np.mean(high - low) / 2 < 3 * error
