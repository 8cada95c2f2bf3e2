"""`ratings schedule` as a real process, and the scheduler's order of work."""

import os
import signal
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path
from queue import Queue
from threading import Event

import pytest
import time_machine
from apscheduler.events import EVENT_JOB_EXECUTED

from ratings.jobs.runtime.home import Home
from ratings.jobs.runtime.settings import Settings, read_settings
from ratings.jobs.service.process import RATINGS, run_child
from ratings.jobs.service.scheduler import Scheduler
from tests.support.feed import FeedServer, hang
from tests.support.service import move_to, query

OPERATOR = '[alerts]\nrecipients = ["operator@example.org"]\n'


@pytest.fixture
def hung(tmp_path):
    """A home whose feed never answers, and an event set once it has been asked."""
    home, asked = move_to(Home(tmp_path), 1), Event()
    with FeedServer() as feed:
        feed.fail("*", lambda handler: (asked.set(), hang(handler)))
        feed.configure(home.root, f"timeout_seconds = 600\n{OPERATOR}")
        yield home, asked


@pytest.fixture
def service(hung):
    """A scheduler in the middle of its nightly job, and that job's process id."""
    home, asked = hung
    command = [*RATINGS, "--home", home.root, "schedule"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert asked.wait(120)
            holder = (home.private / "lock-holder").read_text()
            yield home, process, int(holder.split("process ")[1].split()[0])
        finally:
            process.terminate()


def alerts(home):
    return "".join(path.read_text() for path in home.outbox.glob("alert-*"))


def test_sigterm_stops_the_scheduler_and_its_job_and_a_second_is_refused(service):
    home, process, child = service
    second = subprocess.run(process.args, capture_output=True, text=True, timeout=120)
    assert (second.returncode, "already running" in second.stderr) == (4, True)
    process.send_signal(signal.SIGTERM)
    assert process.wait(60) == 0
    with pytest.raises(ProcessLookupError):
        os.kill(child, 0)
    log = (home.private / "scheduler.log").read_text()
    assert "`ratings run` ended: interrupted" in log and log.endswith("Stopped.\n")
    assert "failed" not in alerts(home)
    assert query(home, "SELECT outcome FROM runs WHERE job = 'tune'") == [{"outcome": "ok"}]


def test_a_crashed_job_is_reported_and_the_scheduler_goes_on(service):
    home, process, child = service
    os.kill(child, signal.SIGKILL)
    assert any("`ratings run` ended: failed" in line for line in process.stderr)
    assert "was killed by signal 9" in alerts(home)
    assert process.poll() is None
    if (maps := Path(f"/proc/{process.pid}/maps")).exists():
        # Memory stays flat because the models never enter the scheduler's process.
        assert "polars" not in maps.read_text()


def test_a_job_that_hangs_is_stopped(hung, monkeypatch):
    home, _ = hung
    monkeypatch.setenv("RATINGS_SCHEDULE__TIMEOUT_MINUTES", "0.01")
    assert run_child(home, read_settings(home), Event(), "run") == "failed"
    assert "was stopped after 0.01 minutes" in alerts(home)


def launches(home, outcomes, minutes):
    """What a new scheduler starts at noon and these minutes after, given each job's outcomes."""
    noon, started, looks = datetime(2025, 1, 8, 17, tzinfo=UTC), [], Queue()

    def launch(job):
        started.append(f"{datetime.now(UTC) - noon} {job}")
        outcome = outcomes[job].pop(0) if outcomes.get(job) else "ok"
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    with time_machine.travel(noon, tick=False) as clock:
        scheduler = Scheduler(home, Settings(email={"recipients": ["a@example.org"]}), launch)
        scheduler.clock.add_listener(looks.put, EVENT_JOB_EXECUTED)
        scheduler.start()
        looks.get(timeout=60)
        for minute in minutes:
            clock.move_to(noon + timedelta(minutes=minute))
            scheduler.clock.wakeup()
            looks.get(timeout=60)
        scheduler.stop()
    return started


def test_the_report_waits_for_the_nightly_jobs_retries(tmp_path):
    outcomes = {"run": ["incomplete", OSError("no more processes")]}
    assert launches(Home(tmp_path), outcomes, [59, 60, 120, 180]) == [
        *("0:00:00 tune", "0:00:00 run", "1:00:00 run", "2:00:00 run", "2:00:00 email"),
    ]


def test_the_report_goes_when_the_retries_run_out(tmp_path):
    started = launches(Home(tmp_path), {"run": ["incomplete"] * 9}, [60, 120, 180, 240])
    assert started[-3:] == ["2:00:00 run", "3:00:00 run", "3:00:00 email"]


def test_a_busy_home_delays_jobs_without_changing_their_order(tmp_path):
    started = launches(Home(tmp_path), {"tune": ["busy"] * 5}, range(1, 7))
    assert started[4:] == ["0:04:00 tune", "0:05:00 tune", "0:05:00 run", "0:05:00 email"]


def test_the_scheduler_keeps_looking_after_the_clock_is_set_back(tmp_path):
    noon, started, looks = datetime(2025, 1, 8, 17, tzinfo=UTC), [], Queue()
    with time_machine.travel(noon + timedelta(365), tick=False) as clock:
        scheduler = Scheduler(Home(tmp_path), Settings(), lambda job: started.append(job) or "ok")
        scheduler.clock.add_listener(looks.put, EVENT_JOB_EXECUTED)
        scheduler.start()
        try:
            looks.get(timeout=60)
            clock.move_to(noon)
            scheduler.follow_clock()
            looks.get(timeout=60)
        finally:
            scheduler.stop()
    assert started == ["tune", "run"] * 2
