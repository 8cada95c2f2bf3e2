import shutil
from datetime import UTC, datetime

import duckdb
import pytest

from ratings.jobs.nightly import nightly
from ratings.jobs.runtime.home import Home
from ratings.jobs.runtime.settings import BackupSettings, Settings
from tests.support.damage import zero, zero_in_column
from tests.support.homes import query, ratings
from tests.support.small_home import SEASON, add_day
from tests.support.smtp import MailServer

AS_OF = "SELECT as_of FROM current_snapshot"
GAMES = "SELECT count(*) FROM games"


@pytest.fixture
def home(small_home):
    return small_home.root


def test_backups_rotate_and_a_damaged_warehouse_is_restored(home):
    for number in (1, 2, 3):
        add_day(home, number)
        now = datetime(2100, 1, number, 12, tzinfo=UTC)
        nightly(Home(home), Settings(backup=BackupSettings(keep=2)), offline=True, now=now)
    assert sorted(path.name for path in Home(home).backups.iterdir()) == [
        "ratings-2100-01-02.duckdb",
        "ratings-2100-01-03.duckdb",
    ]
    history = query(home, "FROM rating_history ORDER BY ALL")
    Home(home).warehouse.write_bytes(b"damaged" * 5000)
    assert "ratings restore" in ratings(home, "run", "--offline", code=2).err
    ratings(home, "restore")
    assert query(home, "FROM rating_history ORDER BY ALL") == history
    assert "Nothing new" in ratings(home, "run", "--offline").err

    ratings(home, "restore", Home(home).backups / "ratings-2100-01-02.duckdb")
    assert query(home, AS_OF) == [(SEASON.days[2],)]
    assert len(list(Home(home).private.glob("before-restore-*.duckdb"))) == 2


def test_a_file_that_is_no_backup_is_refused_and_changes_nothing(home, tmp_path):
    before = Home(home).warehouse.read_bytes()
    (tmp_path / "notes.duckdb").write_text("not a database")
    assert "notes.duckdb" in ratings(home, "restore", tmp_path / "notes.duckdb", code=2).err
    assert "Backups are kept in" in ratings(home, "restore", tmp_path / "none.duckdb", code=2).err
    assert Home(home).warehouse.read_bytes() == before


def test_losing_the_private_folder_loses_no_snapshot(home):
    shutil.rmtree(home / "private")
    ratings(home, "run", "--offline")
    assert query(home, "SELECT as_of FROM snapshots ORDER BY 1") == [(d,) for d in SEASON.days[:2]]


@pytest.mark.parametrize("column", [("events", "clock"), ("stints", "home_players")])
def test_damage_displaces_no_good_copy_and_says_what_to_do(small_home, home, column):
    def copies():
        files = [small_home.database, *small_home.backups.iterdir()]
        return small_home.site.readlink(), [path.read_bytes() for path in files]

    small_home.settings.write_text('[alerts]\nrecipients = ["operator@example.org"]')
    before, events = copies(), query(home, "FROM events ORDER BY ALL")
    zero_in_column(small_home.warehouse, *column)
    for command in ("run --offline", "tune"):
        assert "is damaged, so nothing" in ratings(home, *command.split(), code=2).err
    assert copies() == before
    assert "`ratings restore`" in ratings(home, "status", code=1).out
    assert len(list(small_home.outbox.glob("alert-*"))) == 2
    ratings(home, "restore")
    ratings(home, "status")
    assert query(home, "FROM events ORDER BY ALL") == events


def test_restore_prefers_the_published_database_to_an_older_backup(small_home, home):
    zero(small_home.warehouse, 0)
    assert "ratings restore" in ratings(home, "tune", code=2).err
    assert "Restored 2 games" in ratings(home, "restore").err
    assert query(home, GAMES) == [(2,)]


def test_restore_passes_over_damaged_copies(small_home, home):
    damaged = small_home.backups / "ratings-2100-01-01.duckdb"
    zero_in_column(small_home.database, "events", "clock")
    for path in (damaged, small_home.warehouse):
        shutil.copyfile(small_home.database, path)
    assert "is damaged" in ratings(home, "restore", damaged, code=2).err
    said = ratings(home, "restore").err
    assert said.count("Passed over") == 2 and "Restored 1 game" in said
    assert query(home, "SELECT max(clock) > 0 FROM events") == [(True,)]


def test_restore_does_not_take_a_users_changes_for_ours(small_home, home):
    with duckdb.connect(small_home.database) as con:
        con.execute("DELETE FROM games")
    assert "something wrote to" in ratings(home, "restore").err
    assert query(home, GAMES) == [(1,)]


def test_restore_asks_before_it_drops_the_games_of_an_edited_copy(small_home, home):
    with duckdb.connect(small_home.database) as con:
        con.execute("CREATE TABLE mine AS SELECT 1 AS one")
    zero(small_home.warehouse, 0)
    said = ratings(home, "restore", code=2).err
    assert "has 1 game and" in said and "has 2 games and" in said
    assert "Restored 2 games" in ratings(home, "restore", small_home.database).err


def test_a_home_that_began_empty_restores_the_backups_copied_into_it(small_home, tmp_path):
    new = Home(tmp_path / "new")
    ratings(new.root, "run", "--offline")
    shutil.copy(*small_home.backups.iterdir(), new.backups / "ratings-2000-01-01.duckdb")
    assert "Restored 1 game and 1 snapshot" in ratings(new.root, "restore").err


def test_naming_an_old_backup_keeps_the_only_newer_whole_copy(small_home, home):
    zero(small_home.warehouse, 0)
    ratings(home, "restore", *small_home.backups.iterdir())
    [kept] = small_home.private.glob("before-restore-*-published.duckdb")
    with duckdb.connect(kept) as con:
        assert con.sql(GAMES).fetchall() == [(2,)]


def test_a_new_home_starts_from_the_backups_copied_into_it(small_home, home, tmp_path):
    new = Home(tmp_path / "new")
    shutil.copytree(small_home.backups, new.backups)
    assert "starts from" in ratings(new.root, "run", "--offline").err
    assert query(new.root, "FROM snapshots") == query(home, "FROM snapshots")


def test_a_new_home_with_only_damaged_backups_does_not_start_empty(small_home, tmp_path):
    new = Home(tmp_path / "new")
    [backup] = shutil.copytree(small_home.backups, new.backups).iterdir()
    zero(backup, 0)
    assert "no whole backup" in ratings(new.root, "run", "--offline", code=2).err
    assert not new.warehouse.exists()


def test_another_homes_backups_are_neither_overwritten_nor_rotated_out(small_home, tmp_path):
    new = Home(tmp_path / "new")
    ratings(new.root, "tune")
    [backup] = shutil.copytree(small_home.backups, new.backups).iterdir()
    theirs = backup.read_bytes()
    shutil.copy(backup, new.backups / "ratings-2000-01-01.duckdb")
    nightly(new, Settings(backup=BackupSettings(keep=1)), offline=True)
    assert [path.read_bytes() == theirs for path in new.backups.glob("other-*")] == [True, True]


def test_after_a_restore_readers_get_only_what_is_new(small_home, home, tmp_path):
    old = shutil.copy(*small_home.backups.iterdir(), tmp_path)

    def reports(*command):
        ratings(home, *command)
        ratings(home, "email")
        return len(mail.take())

    with MailServer() as mail:
        small_home.settings.write_text(f'{mail.settings}recipients = ["ann@example.org"]')
        assert reports("run", "--offline") == 1
        assert reports("restore", old) == 0
        add_day(home, 1)
        assert reports("run", "--offline") == 0
        add_day(home, 2)
        assert reports("run", "--offline") == 1
