import os
import queue
import resource
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import duckdb
import pytest

from ratings.jobs.runtime.home import Home
from ratings.jobs.runtime.job import job
from ratings.jobs.runtime.settings import Settings
from ratings.jobs.service.scheduler import Scheduler
from tests.support.homes import COMMAND, query, ratings, write_files
from tests.support.kills import Trials
from tests.support.small_home import SEASON

AS_OF = "SELECT as_of FROM current_snapshot"
HOLDER = """
import contextlib, duckdb, sys
con = duckdb.connect(sys.argv[1])
for statement in sys.stdin:
    with contextlib.suppress(duckdb.Error):
        con.execute(statement)
    print(flush=True)
"""


@pytest.fixture
def home(small_home):
    return small_home.root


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
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:

        def execute(statement):
            holder.stdin.write(f"{statement}\n".encode())
            holder.stdin.flush()
            assert holder.stdout.readline()

        execute("SELECT 1")
        yield execute
        holder.kill()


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
    started = home.parent / "started.csv"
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


def test_a_copied_home_goes_on_publishing(home, tmp_path):
    copy = shutil.copytree(home, tmp_path / "copy")
    ratings(copy, "run", "--offline")
    assert (copy / "site").is_symlink()
    assert site_files(copy) != site_files(home)


def test_a_table_made_in_the_published_database_is_kept_and_the_user_told_where(small_home, home):
    duckdb.connect(small_home.database).close()
    assert "kept" not in ratings(home, "tune").err
    with duckdb.connect(small_home.database) as con:
        con.execute("CREATE TABLE mine AS SELECT 42")
    said = ratings(home, "run", "--offline").err
    assert "kept" not in ratings(home, "tune").err
    [kept] = small_home.edited.iterdir()
    assert str(kept) in said and str(kept) in ratings(home, "status").out
    with duckdb.connect(kept) as con:
        assert con.sql("FROM mine").fetchall() == [(42,)]


def test_a_table_made_before_the_first_record_of_publications_is_kept(small_home, home):
    small_home.publications.unlink()
    with duckdb.connect(small_home.database) as con:
        con.execute("CREATE TABLE mine AS SELECT 42")
    ratings(home, "tune")
    assert len(list(small_home.edited.iterdir())) == 1


def test_a_connection_that_stays_open_keeps_its_earlier_and_later_tables(small_home, home):
    with held_read_write(home) as execute:
        execute("CREATE TABLE earlier AS SELECT 1")
        assert "is kept as" in ratings(home, "tune").err
        execute("CREATE TABLE later AS SELECT 2")
    [kept] = small_home.edited.glob("*.duckdb")
    with duckdb.connect(kept) as con:
        assert con.sql("FROM earlier, later").fetchall() == [(1, 2)]


@pytest.mark.parametrize("listed", [True, False])
def test_an_operators_files_stay_in_the_site_and_beside_it(small_home, home, listed):
    own = [home / ".sites/.DS_Store", home / ".sites/notes/a", home / "site/CNAME"]
    own += [home / "site/.well-known/security.txt", *[home / "site/assets/logo.png"] * listed]
    for path in own:
        path.parent.mkdir(exist_ok=True)
        path.write_text(path.name)
    if not listed:
        (home / "site/.rendered").unlink()
    ratings(home, "run", "--offline")
    assert len(list(home.glob("site/archive/*-v1.html"))) == 2
    assert [path.read_text() for path in own] == [path.name for path in own]


def test_a_page_that_is_no_longer_made_is_not_taken_for_the_operators(small_home, home, tmp_path):
    [backup] = small_home.backups.iterdir()
    old = shutil.copy(backup, tmp_path)
    ratings(home, "run", "--offline")
    ratings(home, "restore", old)
    assert len(list(home.glob("site/archive/*-v1.html"))) == 1


def test_an_operators_own_site_link_is_left_alone(small_home, home, tmp_path):
    www = write_files(tmp_path / "www", [("index.html", b"mine")])
    small_home.site.unlink()
    small_home.site.symlink_to(www)
    assert "link or file of your own" in ratings(home, "run", "--offline", code=3).err
    assert small_home.site.readlink() == www
    assert [path.read_text() for path in www.iterdir()] == ["mine"]
    assert query(home, AS_OF) == [(SEASON.days[1],)]
    ratings(home, "status", code=1)


def test_without_the_right_to_make_links_a_job_says_at_once_what_to_do(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(22, "A required privilege is not held by the client")

    monkeypatch.setattr(os, "symlink", refuse)
    said = ratings(tmp_path, "demo", code=2).err
    assert "WSL" in said and "Simulating" not in said


def on_small_disk(folder, kilobytes, script):
    """What a shell script prints, with `folder` on a file system of its own."""
    ratings = shlex.join([*COMMAND, "--home", str(folder / "home")])
    isolated = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = f"mkdir -p {folder} && mount -t tmpfs -o size={kilobytes}k small {folder}"
    if not shutil.which("unshare") or subprocess.run([*isolated, mount]).returncode:
        pytest.skip("needs a mount namespace")
    whole = f'{mount}; exec 2>&1; ratings() {{ {ratings} "$@"; echo "exit $?"; }}; {script}'
    return subprocess.run([*isolated, whole], capture_output=True, text=True).stdout


@pytest.mark.parametrize("kilobytes", [600, 3000])
def test_a_nearly_full_disk_is_named_without_a_traceback(tmp_path, kilobytes):
    files = write_files(tmp_path / "files", SEASON.documents())
    said = on_small_disk(tmp_path / "disk", kilobytes, f"ratings import {files}")
    assert "The disk is full" in said and said.endswith("exit 1\n")
    assert "Traceback" not in said


def test_a_disk_too_full_to_record_a_failure_is_unhealthy(home, tmp_path):
    disk = tmp_path / "disk"
    fill = f"cp -a {home} {disk}; cat /dev/zero >{disk}/filler"
    script = f"{fill}; ratings run --offline; ratings email; ratings status"
    said = on_small_disk(disk, 80_000, script)
    assert "Traceback" not in said and said.count("exit 1") == 3
    for problem in ("`ratings run` failed", "`ratings email` failed", "disk is nearly full"):
        assert problem in said.partition("Unhealthy")[2]
