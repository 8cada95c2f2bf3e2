import json
import shutil

from ratings.demo_league.season import Season
from tests.support.feed import FeedServer
from tests.support.homes import query, ratings, write_files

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


def test_published_messages_hold_no_path_and_no_text_of_a_users_file(tmp_path):
    home, readers = tmp_path / "home", b"ann@example.org,Ann\nbo@example.org,Bo\n"
    folder = write_files(tmp_path / "secret", [PLAYS, BOX, ("readers.csv", readers)])
    write_files(home, [("starters.csv", readers)])
    write_files(home / "private/incoming", [(f"{PLAYS[0]}.gz", b"\x1f\x8bcut")])
    said = ratings(home, "import", folder, code=3).err
    said += ratings(home, "import", folder / "readers.csv", code=2).err
    ratings(home, "restore", shutil.copy(home / "ratings.duckdb", folder / "secret.duckdb"))
    with FeedServer([SEASON.schedule(SEASON.days[0])]) as feed:
        feed.configure(home)
        ratings(home, "run", "--as-of", SEASON.days[0], code=3)
    assert said.count("ann@example.org") == 3
    pages = (path.read_bytes() for path in (home / "site").rglob("*.*"))
    published = str([query(home, "FROM runs, games"), *pages])
    assert not [text for text in ("ann@example.org", "secret", str(tmp_path)) if text in published]
