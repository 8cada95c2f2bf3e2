import json
from dataclasses import replace
from datetime import date
from itertools import permutations

import polars as pl
import pytest

from ratings.demo_league.season import Season
from ratings.errors import RatingsError
from ratings.sources.batch import LISTINGS, PLAYERS, Batch, conform
from ratings.sources.documents import read_documents
from ratings.warehouse.connection import connect, value
from ratings.warehouse.load import load
from ratings.warehouse.rebuild import rebuild
from tests.support.homes import with_basket_taken_away

SEASON = Season(teams=4, games=3)
GAMES = [SEASON.game_documents(fixture) for fixture in SEASON.fixtures]
PLAYS, BOX = GAMES[0]
TABLES = "games events stints player_games rolling_attempts box_scores players teams mismatches"


@pytest.fixture
def con(tmp_path):
    with connect(tmp_path / "test.duckdb") as con:
        yield con


def add(con, *documents):
    load(con, read_documents(documents))
    return rebuild(con)


def contents(con):
    return {name: con.execute(f"FROM {name} ORDER BY ALL").fetchall() for name in TABLES.split()}


def afresh(path, *steps):
    with connect(path) as con:
        for documents in steps:
            add(con, *documents)
        return contents(con)


def edited(document, change):
    body = json.loads(document[1])
    change(body)
    return document[0], json.dumps(body).encode()


def test_loading_twice_changes_nothing(con):
    assert add(con, PLAYS, BOX) == 1
    before = contents(con)
    assert add(con, PLAYS, BOX) == 0
    assert contents(con) == before


def test_the_order_of_files_does_not_matter(tmp_path):
    kinds = [[PLAYS], [BOX], [SEASON.schedule(SEASON.days[0])]]
    first, *others = (
        afresh(tmp_path / f"{number}.duckdb", *order)
        for number, order in enumerate(permutations(kinds))
    )
    assert first["stints"]
    assert all(other == first for other in others)


def test_a_late_game_updates_the_rolling_totals_of_later_ones(tmp_path):
    at_once = afresh(tmp_path / "a.duckdb", [file for game in GAMES for file in game])
    assert afresh(tmp_path / "b.duckdb", *GAMES[2:], *GAMES[:2]) == at_once


def test_a_correction_replaces_the_game_whole(tmp_path):
    corrected = with_basket_taken_away(GAMES[0])
    replaced = afresh(tmp_path / "a.duckdb", *GAMES, corrected)
    assert replaced == afresh(tmp_path / "b.duckdb", corrected, *GAMES[1:])
    assert replaced["stints"] != afresh(tmp_path / "c.duckdb", *GAMES)["stints"]


def test_an_older_version_does_not_replace_a_newer_one(con):
    def stamp(body):
        body["meta"]["time"] = "2025-06-01T00:00:00Z"

    add(con, *(edited(file, stamp) for file in with_basket_taken_away(GAMES[0])))
    before = contents(con)
    assert add(con, PLAYS, BOX) == 0
    assert contents(con) == before


@pytest.mark.parametrize("right_first", [True, False])
def test_another_games_events_yield_to_the_games_own_however_new(con, tmp_path, right_first):
    def misfile(body):
        body["game"]["gameId"] = SEASON.fixtures[0].game_id
        body["meta"]["time"] = "2025-06-01T00:00:00Z"

    wrong = edited(GAMES[1][0], misfile)
    first, second = (PLAYS, wrong) if right_first else (wrong, PLAYS)
    add(con, first, BOX)
    assert value(con, "SELECT status FROM games") == ("ok" if right_first else "quarantined")
    add(con, second)
    alone = afresh(tmp_path / "alone.duckdb", GAMES[0])
    assert all(contents(con)[table] == alone[table] for table in ("games", "events", "stints"))


def test_half_a_game_waits_and_never_replaces_the_whole(con):
    def cut(body):
        body["game"]["actions"] = [a for a in body["game"]["actions"] if a["period"] <= 2]

    add(con, edited(PLAYS, cut))
    assert "stops before the end" in value(
        con, "SELECT problem FROM games WHERE status = 'pending'"
    )
    add(con, PLAYS, BOX)
    assert add(con, edited(PLAYS, cut)) == 0
    assert value(con, "SELECT status FROM games") == "ok"


def test_a_game_without_a_date_says_which_file_would_give_it(con):
    add(con, PLAYS)
    assert "game list" in value(con, "SELECT problem FROM games WHERE status = 'pending'")
    assert value(con, "SELECT count(*) FROM stints") == 0
    add(con, SEASON.schedule(SEASON.days[0]))
    assert value(con, "SELECT (status, game_date) FROM games") == ("ok", SEASON.days[0])


def test_a_quarantined_game_names_its_players_and_keeps_their_ids(con):
    def shorten(body):
        body["game"]["homeTeam"]["players"][0]["statistics"]["minutes"] = "PT01M00.00S"

    add(con, PLAYS, edited(BOX, shorten))
    player = json.loads(BOX[1])["game"]["homeTeam"]["players"][0]
    assert f"{player['name']} ({player['personId']})" in value(con, "SELECT problem FROM games")


def test_a_postponed_game_takes_the_date_it_was_played(con):
    planned = pl.DataFrame({"game_id": SEASON.fixtures[0].game_id, "game_date": date(2024, 10, 1)})
    add(con, PLAYS, BOX)
    listing = conform(planned, LISTINGS, source="schedule", finished=False)
    load(con, Batch(listings=listing, simulated=True))
    rebuild(con)
    assert value(con, "SELECT game_date FROM games") == SEASON.days[0]


def test_a_finished_game_without_play_by_play_is_pending_and_a_future_one_absent(con):
    add(con, SEASON.schedule(SEASON.days[1]))
    assert con.execute("SELECT status FROM games").fetchall() == [("pending",)] * 2


def test_only_new_games_are_derived(con):
    add(con, *GAMES[0], *GAMES[1])
    assert add(con, *GAMES[1], *GAMES[2]) == 1


def test_a_list_of_names_does_not_erase_birth_dates(con):
    for known in ({"name": "Old Name", "birth_date": date(2000, 1, 2)}, {"name": "New Name"}):
        players = conform(pl.DataFrame({"player_id": 7, **known}), PLAYERS, source="player_list")
        load(con, Batch(players=players))
    assert value(con, "SELECT (name, birth_date) FROM players") == ("New Name", date(2000, 1, 2))


@pytest.mark.parametrize("first_simulated", [True, False])
def test_simulated_and_real_games_never_mix(con, first_simulated):
    load(con, replace(read_documents(GAMES[0]), simulated=first_simulated))
    with pytest.raises(RatingsError, match="cannot go into it"):
        load(con, replace(read_documents(GAMES[1]), simulated=not first_simulated))
