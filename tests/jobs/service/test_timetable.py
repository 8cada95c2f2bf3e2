from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from ratings.jobs.runtime.settings import ScheduleSettings
from ratings.jobs.service.timetable import Attempt, timetable


def starts(job, first, days, outcome=lambda tries: "ok", **settings):
    """Local times at which a job starts, if it last succeeded at the first midnight."""
    schedule = ScheduleSettings(**settings)
    slot, zone = timetable(schedule)[job], ZoneInfo(schedule.timezone)
    midnight = datetime.fromisoformat(first).replace(tzinfo=zone).astimezone(UTC)
    attempts = [Attempt(midnight, "ok")]
    for step in range(days * 96):
        now = midnight + step * timedelta(minutes=15)
        if (due := slot.due(attempts, now)) and due <= now:
            attempts.append(Attempt(now, outcome(len(attempts))))
    return [f"{started.astimezone(zone):%d %H:%M %Z}" for started, _ in attempts[1:]]


@pytest.mark.parametrize(
    ("zone", "first", "time", "expected"),
    [
        ("America/New_York", "2024-11-02", "01:30", "02 01:30 EDT,03 01:30 EDT,04 01:30 EST"),
        ("America/New_York", "2024-11-02", "02:30", "02 02:30 EDT,03 02:30 EST,04 02:30 EST"),
        ("America/New_York", "2025-03-08", "01:30", "08 01:30 EST,09 01:30 EST,10 01:30 EDT"),
        ("America/New_York", "2025-03-08", "02:30", "08 02:30 EST,09 03:30 EDT,10 02:30 EDT"),
        ("Europe/London", "2025-03-29", "01:30", "29 01:30 GMT,30 02:30 BST,31 01:30 BST"),
        ("Europe/Berlin", "2024-10-26", "02:30", "26 02:30 CEST,27 02:30 CEST,28 02:30 CET"),
    ],
)
def test_a_clock_change_neither_skips_nor_doubles_a_job(zone, first, time, expected):
    assert starts("run", first, 3, timezone=zone, run_at=time) == expected.split(",")


def test_a_weekly_job_in_the_skipped_hour_still_runs():
    assert starts("tune", "2025-03-03", 14, tune_on="sunday", tune_at="02:30") == [
        "09 03:30 EDT",
        "16 02:30 EDT",
    ]


def test_retries_stop_at_success_or_at_the_limit():
    assert starts(
        "run", "2025-01-06", 2, lambda n: "ok" if n == 2 else "incomplete", retries=2
    ) == [
        *("06 04:30 EST", "06 05:30 EST"),
        *("07 04:30 EST", "07 05:30 EST", "07 06:30 EST"),
    ]


def test_a_weekly_job_that_failed_all_morning_is_tried_the_next_day():
    assert starts("tune", "2025-01-06", 7, lambda n: "ok" if n == 3 else "failed", retries=1) == [
        *("06 04:00 EST", "06 05:00 EST", "07 04:00 EST"),
    ]


def test_a_refused_address_does_not_turn_a_weekly_report_into_a_daily_one():
    assert starts(
        "email", "2025-01-06", 8, lambda _: "incomplete", email_on="monday", retries=1
    ) == [
        *("06 08:00 EST", "06 09:00 EST", "13 08:00 EST", "13 09:00 EST"),
    ]


def test_a_run_dated_in_the_future_does_not_stop_the_timetable():
    now = datetime(2025, 1, 6, 12, tzinfo=UTC)
    due = timetable(ScheduleSettings())["run"].due([Attempt(now.replace(year=2035), "ok")], now)
    assert due == datetime(2025, 1, 6, 9, 30, tzinfo=UTC)
