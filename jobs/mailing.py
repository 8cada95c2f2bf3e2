"""The email job: the current snapshot's report, once to each reader."""

from collections.abc import Callable
from contextlib import closing
from email.message import EmailMessage
from functools import lru_cache
from urllib.parse import quote

from ratings.publish.formats import counted
from ratings.publish.report.contents import read_report
from ratings.publish.report.render import Message, render_report
from ratings.publish.report.snapshot_key import SnapshotKey, current_inputs, current_key
from ratings.warehouse.connection import Connection, open_published

from .runtime.home import Home
from .runtime.job import Run, job
from .runtime.settings import EmailSettings, Reader, Settings
from .service.mail import Refused, Server, Unconfirmed, compose, sender_of, write_to_outbox
from .service.mail_log import MailLog, open_mail_log, reader_key
from .service.owed import owed_readers

# With no readers set, the outbox still gets a report to look at.
SAMPLE_READER = Reader(address="reader@example.com")

Write = Callable[[Reader], EmailMessage]


def mail_reports(home: Home, settings: Settings, dry_run: bool = False) -> Run:
    """Readers appear in notes and errors only by their place in `email.recipients`."""
    with (
        # Under its own name, or the scheduler and `status` would take a dry run for the real thing.
        job(home, "preview" if dry_run else "email") as run,
        closing(open_published(home.database)) as con,
        open_mail_log(home, settings.email.host) as mail_log,
    ):
        key = current_key(con)
        if key is None:
            run.note("There is no snapshot to report on yet.")
            return run
        preview = dry_run or not settings.email.recipients
        owed = owed_readers(con, mail_log, settings.email.recipients or [SAMPLE_READER])
        mail_log.note_inputs(key, current_inputs(con))
        write = _writer(con, settings, mail_log)
        if not owed:
            run.note(f"Every reader has had snapshot {key.snapshot_id}.")
        elif preview or not settings.email.host:
            for reader in owed.values():
                name = f"{key.as_of}-snapshot-{key.snapshot_id}-{reader_key(reader.address)}"
                write_to_outbox(home.outbox, name, write(reader))
                if not preview:
                    mail_log.confirm(reader.address, key)
            run.note(f"Wrote {counted(len(owed), 'report')} to the outbox, and sent none.")
        else:
            _send(run, settings.email, mail_log, key, owed, write)
    return run


def _writer(con: Connection, settings: Settings, mail_log: MailLog) -> Write:
    @lru_cache  # most readers get the same letter
    def rendered(last: SnapshotKey | None, teams: tuple[str], players: tuple[str | int]) -> Message:
        return render_report(read_report(con, last, teams, players), settings.site.url)

    def write(reader: Reader) -> EmailMessage:
        last = mail_log.last_report(reader.address)
        own = rendered(last, tuple(reader.teams), tuple(reader.players))
        message = compose(settings.email, reader.address, own.subject, own.text, own.html)
        _offer_to_unsubscribe(message, settings.email, reader.address)
        return message

    return write


def _offer_to_unsubscribe(message: EmailMessage, settings: EmailSettings, address: str) -> None:
    ways = [f"mailto:{quote(sender_of(settings), safe='@')}?subject=unsubscribe"]
    if url := settings.unsubscribe_url:
        ways.insert(0, url.replace("{address}", quote(address, safe="")))
        # One click (RFC 8058) needs a URL that says by itself who is leaving.
        if url.startswith("https:") and "{address}" in url:
            message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    message["List-Unsubscribe"] = ", ".join(f"<{way}>" for way in ways)


def _send(
    run: Run,
    settings: EmailSettings,
    mail_log: MailLog,
    key: SnapshotKey,
    owed: dict[int, Reader],
    write: Write,
) -> None:
    sent = 0
    with closing(Server(settings)) as server:
        for place, reader in owed.items():
            message = write(reader)
            try:
                server.address(reader.address)
                mail_log.claim(reader.address, key)
                server.hand_over(message)
            except Refused as refusal:
                mail_log.release(reader.address, key)
                run.incomplete(f"Reader {place} has no report: {refusal}.")
            except Unconfirmed as cause:
                run.incomplete(
                    f"Reader {place} may have no report, and is not sent another: {cause}."
                )
            else:
                mail_log.confirm(reader.address, key)
                sent += 1
    run.note(f"Sent snapshot {key.snapshot_id} to {counted(sent, 'reader')}.")
