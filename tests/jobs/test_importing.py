import json

from ratings.demo_league.season import Season
from tests.support.homes import ratings, write_files

SEASON = Season(teams=4, games=3)
PLAYS, BOX = SEASON.game_documents(SEASON.fixtures[0])


def test_an_import_says_why_a_play_by_play_is_not_used(tmp_path):
    def said(folder, *documents):
        return ratings(tmp_path / "home", "import", write_files(tmp_path / folder, documents)).err

    assert "1 game pending: Its date is unknown. Import a game list" in said("undated", PLAYS)
    again = said("dated", PLAYS, BOX)
    assert "pending" not in again and "Kept" not in again

    half = json.loads(PLAYS[1])
    del half["game"]["actions"][200:]
    assert "Kept the stored play-by-play of 1 game" in said(
        "half", (PLAYS[0], json.dumps(half).encode())
    )


def test_an_import_with_no_play_by_play_says_what_it_read(tmp_path):
    write_files(tmp_path / "lists", [("players.csv", b"player_id,name\n7,Ana\n8,Bo\n")])
    assert "0 games and 2 players" in ratings(tmp_path / "home", "import", tmp_path / "lists").err
