"""Telling the operator that something is wrong, and a monitor that nothing is."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta

import duckdb
import httpx

from ratings.errors import HomeBusy, RatingsError
from ratings.sources.feed.http import REQUEST_ERRORS, open_client

from ..runtime.failures import Failure, forget_failure, note_failure
from ..runtime.home import Home
from ..runtime.settings import Settings
from .health import Backlog, Health, read_health
from .mail import Refused, Server, compose, write_to_outbox
from .mail_log import open_mail_log, reader_key

log = logging.getLogger("ratings")

# A trouble that lasts is mentioned again after this long.
REMINDER = timedelta(days=7)
HEARTBEAT_SECONDS = 10
SUBJECTS = {
    "stale": "the data is stale",
    "quality": "games disagree with the official record",
    "mail": "readers are not getting their report",
    "disk": "the disk is nearly full",
}


@contextmanager
def watched(home: Home, settings: Settings, job: str) -> Iterator[None]:
    """Wrap the whole of `run`, `tune` or `email`. A failure to alert never fails the job."""
    try:
        yield
    except HomeBusy:
        raise
    except Exception as error:
        follow_up(home, settings, job, failure=str(error) or type(error).__name__)
        raise
    follow_up(home, settings, job, failure=None)


def follow_up(home: Home, settings: Settings, job: str, failure: str | None) -> None:
    """Record how a job ended, and send the alerts and the heartbeat that are now due."""
    now = datetime.now(UTC)
    if failure:
        note_failure(home, job, Failure(now, failure))
    else:
        forget_failure(home, job)
    heartbeat = settings.alerts.heartbeat_url
    if not (_operators(settings) or heartbeat or settings.email.recipients):
        return
    health = None
    # Tuning comes first after downtime, when the nightly job is about to freshen the data.
    if job != "tune":
        with suppress(RatingsError, OSError, duckdb.Error):
            health = read_health(home, settings, now)
            _note_backlog(home, settings, health.backlog, now)
    troubles = {job: failure}
    if health:
        troubles |= {kind: _described(health, kind) for kind in SUBJECTS}
    for topic, text in troubles.items():
        try:
            _alert(home, settings, topic, text, now)
        except (RatingsError, OSError) as error:
            log.warning(f"An alert could not be sent: {error}.")
    # Only the nightly job beats: the others would hide its death from the monitor.
    if heartbeat and job == "run" and health and not any(troubles.values()):
        last = health.last_run("run")
        if last and last.outcome == "ok" and not (last.options and health.follows_feed):
            _beat(heartbeat)


def _note_backlog(home: Home, settings: Settings, backlog: Backlog, now: datetime) -> None:
    with open_mail_log(home, settings.email.host) as mail_log:
        mail_log.note_backlog(min(backlog.since or now, now) if backlog.is_most else None)


def _operators(settings: Settings) -> list[str]:
    return settings.alerts.recipients or ([settings.email.sender] if settings.email.sender else [])


def _described(health: Health, kind: str) -> str | None:
    texts = [problem.text for problem in health.problems if problem.kind == kind]
    if not texts:
        return None
    texts += [
        f"The last `ratings {run.command}` said:\n{run.message}"
        for run in health.last_runs
        if run.job == ("email" if kind == "mail" else "run") and run.message
    ]
    return "\n\n".join(texts)


def _alert(home: Home, settings: Settings, topic: str, text: str | None, now: datetime) -> None:
    """Alert when a trouble starts, and weekly until it ends, which a `text` of None says."""
    sent = False
    try:
        with open_mail_log(home, settings.email.host) as mail_log:
            last = mail_log.last_alert(topic)
            if text is None:
                mail_log.forget_alert(topic)
            elif last is None or abs(now - last) >= REMINDER:
                sent = True
                _send(home, settings, topic, text, now)
                mail_log.note_alert(topic, now)
    except (RatingsError, OSError):
        # A full disk takes the mail log down with the job, and is when an alert matters most.
        if sent or text is None:
            raise
        _send(home, settings, topic, text, now)


def _send(home: Home, settings: Settings, topic: str, text: str, now: datetime) -> None:
    subject = "Ratings alert: " + SUBJECTS.get(topic, f"`ratings {topic}` failed")
    body = (
        f"{text}\n\nHome: {home.root.resolve()}\n"
        f"`ratings status` and {home.log.relative_to(home.root)} say more. "
        f"While this lasts, you will be reminded every {REMINDER.days} days.\n"
    )
    messages = {to: compose(settings.email, to, subject, body) for to in _operators(settings)}
    if not settings.email.host:
        for to, message in messages.items():
            name = f"alert-{now:%Y%m%dT%H%M%S}-{topic}-{reader_key(to)}"
            write_to_outbox(home.outbox, name, message)
        return
    refusals = []
    with closing(Server(settings.email)) as server:
        for to, message in messages.items():
            try:
                server.address(to)
                server.hand_over(message)
            except Refused as refusal:
                refusals.append(refusal)
    if len(refusals) == len(messages):
        raise refusals[0]
    log.info(f"Alerted the operator: {subject}")


def _beat(url: str) -> None:
    try:
        with open_client(HEARTBEAT_SECONDS) as client:
            client.get(url, follow_redirects=True).raise_for_status()
    except (*REQUEST_ERRORS, httpx.HTTPStatusError, httpx.InvalidURL, ValueError) as error:
        # The error's text holds the URL, which is a secret.
        log.warning(f"The heartbeat URL could not be called ({type(error).__name__}).")
