import queue
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest

from ratings.demo_league.season import Season
from ratings.jobs.nightly import nightly
from ratings.jobs.runtime.home import Home
from ratings.jobs.runtime.job import job
from ratings.jobs.runtime.settings import BackupSettings, Settings
from ratings.jobs.service.scheduler import Scheduler
from tests.support.homes import COMMAND, query, ratings, write_files
from tests.support.kills import Trials

SEASON = Season(teams=4, games=3)
AS_OF = "SELECT as_of FROM current_snapshot"
HOLDER = """
import contextlib, duckdb, sys
con = duckdb.connect(sys.argv[1])
for statement in sys.stdin:
    with contextlib.suppress(duckdb.Error):
        con.execute(statement)
    print(flush=True)
"""


def add_day(home, number):
    files = write_files(home.parent / f"day-{number}", SEASON.documents(SEASON.days[number]))
    ratings(home, "import", files)


@pytest.fixture
def home(tmp_path):
    """Published through the first day, with the second loaded but not yet rated."""
    home = tmp_path / "home"
    add_day(home, 0)
    ratings(home, "run", "--offline")
    add_day(home, 1)
    return home


def site_files(home):
    site = home / "site"
    return {path.relative_to(site): path.read_bytes() for path in site.rglob("*.*")}


def test_a_second_writer_is_told_who_holds_the_home_and_a_reader_is_not_blocked(home):
    with job(Home(home), "tune"):
        second = subprocess.run(
            [*COMMAND, "--home", home, "run", "--offline"], capture_output=True, text=True
        )
        assert "Rank" in ratings(home, "top").out
    assert second.returncode == 4
    assert "`ratings tune` (process" in second.stderr


@contextmanager
def held_read_write(home):
    """Another process with the published database open, and a way to make it run a statement."""
    arguments = [sys.executable, "-c", HOLDER, home / "ratings.duckdb"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as player_in:

        def execute(statement):
            player_in.stdin.write(f"{statement}\n".encode())
            player_in.stdin.flush()
            assert player_in.stdout.readline()

        execute("SELECT 1")
        yield execute
        player_in.kill()


def test_a_user_writing_to_the_published_database_blocks_and_corrupts_nothing(home):
    with held_read_write(home) as execute:
        execute("DELETE FROM games")
        assert (home / "ratings.duckdb.wal").exists()
        assert "Rank" in ratings(home, "top").out
        ratings(home, "run", "--offline")
        assert query(home, AS_OF) == [(SEASON.days[1],)]
    assert query(home, "SELECT count(*) FROM games") == [(2,)]


@pytest.mark.parametrize("nights", [1, 2])
def test_a_write_to_a_replaced_database_never_reaches_the_new_one(home, nights):
    with held_read_write(home) as execute:
        for _ in range(nights):
            ratings(home, "run", "--offline")
        execute("DELETE FROM games")
        assert query(home, "SELECT count(*) FROM games") == [(2,)]
    ratings(home, "run", "--offline")
    assert [path.name for path in home.glob("*ratings.duckdb*")] == ["ratings.duckdb"]


@pytest.mark.parametrize("largest_file", [20_000, 400_000])
def test_a_full_disk_keeps_the_last_publication_and_the_next_run_finishes(home, largest_file):
    site, database = site_files(home), (home / "ratings.duckdb").read_bytes()
    starved = subprocess.run(
        [*COMMAND, "--home", home, "run", "--offline"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file,) * 2),
        capture_output=True,
        text=True,
    )
    assert starved.returncode == 1 and "Traceback" not in starved.stderr
    assert "too large" in starved.stderr
    assert (home / "ratings.duckdb").read_bytes() == database
    assert site_files(home) == site
    ratings(home, "run", "--offline")
    assert query(home, AS_OF) == [(SEASON.days[1],)]
    assert site_files(home) != site


def test_kills_at_random_moments_lose_nothing_and_never_disturb_a_reader(tmp_path):
    trials = Trials(tmp_path)
    trials.run(kills=4, seed=0)
    assert trials.faults == []
    assert trials.reads > 10


def test_ctrl_c_in_a_query_ends_quietly(home):
    started = home / "started.csv"
    endless = f"COPY (SELECT 1) TO '{started}'; SELECT sum(hash(range)) FROM range(10000000000000)"
    with subprocess.Popen(
        [*COMMAND, "--home", home, "sql", endless], stderr=subprocess.PIPE
    ) as sql:
        while not started.exists() and sql.poll() is None:
            time.sleep(0.05)
        sql.send_signal(signal.SIGINT)
        assert sql.wait(60) == 130
        assert b"Traceback" not in sql.stderr.read()


def test_a_home_that_duckdb_cannot_write_in_is_refused(tmp_path):
    assert "holds '?'" in ratings(tmp_path / "why?", "run", "--offline", code=2).err


def test_an_offline_run_does_not_excuse_the_scheduled_one(home):
    launched = queue.Queue()
    scheduler = Scheduler(Home(home), Settings(), lambda job: launched.put(job) or "ok")
    scheduler.start()
    try:
        assert [launched.get(timeout=30) for _ in range(2)] == ["tune", "run"]
    finally:
        scheduler.stop()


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


def test_a_copied_home_goes_on_publishing(home, tmp_path):
    copy = shutil.copytree(home, tmp_path / "copy")
    ratings(copy, "run", "--offline")
    assert (copy / "site").is_symlink()
    assert site_files(copy) != site_files(home)
