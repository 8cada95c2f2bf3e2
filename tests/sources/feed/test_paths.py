import gzip
import json

import polars as pl

from ratings.sources.feed.paths import knockout_ids, regular_ids


def test_the_walk_covers_every_real_game_with_few_ids_to_spare(real_data):
    for season in ("2019-20", "2020-21", "2021-22", "2022-23", "2023-24", "2024-25"):
        games = pl.read_csv(real_data / "seasons" / season / "games.csv", infer_schema=False)
        played, walked = set(games["game_id"]), {*regular_ids(season), *knockout_ids(season)}
        assert played <= walked
        assert len(walked - played) < 40


def test_the_walk_covers_a_real_play_in_and_cup_final(real_data):
    path = real_data / "live/schedules/scheduleLeagueV2_2024-25_final.json.gz"
    dates = json.loads(gzip.decompress(path.read_bytes()))["leagueSchedule"]["gameDates"]
    listed = {g["gameId"] for day in dates for g in day["games"] if g["gameId"][2] in "56"}
    assert listed == {game_id for game_id in knockout_ids("2024-25") if game_id[2] in "56"}


def test_the_restart_of_2019_20_has_its_own_ids():
    ids = regular_ids("2019-20")
    assert ids[972:974] == ["0021900973", "0021901231"]
    assert "0051900111" in knockout_ids("2019-20")
