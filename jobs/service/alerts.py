"""Telling the operator that something is wrong, and a monitor that nothing is."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta

import httpx

from ratings.errors import HomeBusy, RatingsError

from ..runtime.home import Home
from ..runtime.settings import Settings
from .health import Health, read_health
from .mail import Refused, Server, compose, write_to_outbox
from .mail_log import open_mail_log, reader_key

log = logging.getLogger("ratings")

# A trouble that lasts is mentioned again after this long.
REMINDER = timedelta(days=7)
HEARTBEAT_SECONDS = 10
SUBJECTS = {
    "stale": "the data is stale",
    "quality": "games disagree with the official record",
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
    """Send the alerts and the heartbeat that are due now that a job has ended."""
    heartbeat = settings.alerts.heartbeat_url
    if not (_operators(settings) or heartbeat):
        return
    now = datetime.now(UTC)
    health = None
    # Tuning comes first after downtime, when the nightly job is about to freshen the data.
    if job != "tune":
        with suppress(RatingsError):
            health = read_health(home, settings, now)
    troubles = {job: failure}
    if health:
        troubles |= {kind: _described(health, kind) for kind in SUBJECTS}
    for topic, text in troubles.items():
        try:
            _alert(home, settings, topic, text, now)
        except (RatingsError, OSError) as error:
            log.warning(f"An alert could not be sent: {error}.")
    # Only the nightly job beats: the others would hide its death from the monitor.
    if heartbeat and job == "run" and health and not (failure or troubles["stale"]):
        last = health.last_runs.get("run")
        if last and last.outcome == "ok":
            _beat(heartbeat)


def _operators(settings: Settings) -> list[str]:
    return settings.alerts.recipients or ([settings.email.sender] if settings.email.sender else [])


def _described(health: Health, kind: str) -> str | None:
    texts = [problem.text for problem in health.problems if problem.kind == kind]
    if not texts:
        return None
    if (last := health.last_runs.get("run")) and last.message:
        texts.append(f"The last nightly run said:\n{last.message}")
    return "\n\n".join(texts)


def _alert(home: Home, settings: Settings, topic: str, text: str | None, now: datetime) -> None:
    """Alert when a trouble starts, and weekly until it ends, which a `text` of None says."""
    sent = False
    try:
        with open_mail_log(home, settings.email.host) as mail_log:
            last = mail_log.last_alert(topic)
            if text is None:
                mail_log.forget_alert(topic)
            elif last is None or now - last >= REMINDER:
                sent = True
                _send(home, settings, topic, text, now)
                mail_log.note_alert(topic, now)
    except (RatingsError, OSError):
        # A full disk takes the ledger down with the job, and is when an alert matters most.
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
        httpx.get(url, timeout=HEARTBEAT_SECONDS, follow_redirects=True).raise_for_status()
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        # The error's text holds the URL, which is a secret.
        log.warning(f"The heartbeat URL could not be called ({type(error).__name__}).")
