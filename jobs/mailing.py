"""The email job: the current snapshot's report, once to each reader."""

from collections.abc import Callable
from contextlib import closing
from email.message import EmailMessage
from functools import lru_cache
from urllib.parse import quote

from ratings.publish.formats import counted
from ratings.publish.report.contents import read_report
from ratings.publish.report.render import Letter, render_report
from ratings.publish.report.stamp import Stamp, current_stamp
from ratings.warehouse.connection import Connection, open_published

from .runtime.home import Home
from .runtime.job import Run, job
from .runtime.settings import EmailSettings, Reader, Settings
from .service.ledger import Ledger, open_ledger, reader_key
from .service.mail import Refused, Server, Unconfirmed, compose, sender_of, write_to_outbox

# With no readers set, the outbox still gets a report to look at.
SAMPLE_READER = Reader(address="reader@example.com")

Write = Callable[[Reader], EmailMessage]


def mail_reports(home: Home, settings: Settings, dry_run: bool = False) -> Run:
    """Readers appear in notes and errors only by their place in `email.recipients`."""
    with (
        # Under its own name, or the scheduler and `status` would take a dry run for the real thing.
        job(home, "preview" if dry_run else "email") as run,
        closing(open_published(home.database)) as con,
        open_ledger(home, settings.email.host) as ledger,
    ):
        stamp = current_stamp(con)
        if stamp is None:
            run.note("There is no snapshot to report on yet.")
            return run
        preview = dry_run or not settings.email.recipients
        owed = _owed(settings.email.recipients or [SAMPLE_READER], ledger, stamp)
        write = _writer(con, settings, ledger)
        if not owed:
            run.note(f"Every reader has had snapshot {stamp.snapshot_id}.")
        elif preview or not settings.email.host:
            for reader in owed.values():
                name = f"{stamp.as_of}-snapshot-{stamp.snapshot_id}-{reader_key(reader.address)}"
                write_to_outbox(home.outbox, name, write(reader))
                if not preview:
                    ledger.confirm(reader.address, stamp)
            run.note(f"Wrote {counted(len(owed), 'report')} to the outbox, and sent none.")
        else:
            _send(run, settings.email, ledger, stamp, owed, write)
    return run


def _owed(readers: list[Reader], ledger: Ledger, stamp: Stamp) -> dict[int, Reader]:
    """By place in the list. An address listed twice gets one report."""
    first_places: dict[str, tuple[int, Reader]] = {}
    for place, reader in enumerate(readers, start=1):
        if not ledger.has_had(reader.address, stamp):
            first_places.setdefault(reader_key(reader.address), (place, reader))
    return dict(first_places.values())


def _writer(con: Connection, settings: Settings, ledger: Ledger) -> Write:
    @lru_cache  # most readers get the same letter
    def letter(last: Stamp | None, teams: tuple[str], players: tuple[str | int]) -> Letter:
        return render_report(read_report(con, last, teams, players), settings.site.url)

    def write(reader: Reader) -> EmailMessage:
        last = ledger.last_report(reader.address)
        own = letter(last, tuple(reader.teams), tuple(reader.players))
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
    ledger: Ledger,
    stamp: Stamp,
    owed: dict[int, Reader],
    write: Write,
) -> None:
    sent = 0
    with closing(Server(settings)) as server:
        for place, reader in owed.items():
            message = write(reader)
            try:
                server.address(reader.address)
                ledger.claim(reader.address, stamp)
                server.hand_over(message)
            except Refused as refusal:
                ledger.release(reader.address, stamp)
                run.incomplete(f"Reader {place} has no report: {refusal}.")
            except Unconfirmed as doubt:
                run.incomplete(
                    f"Reader {place} may have no report, and is not sent another: {doubt}."
                )
            else:
                ledger.confirm(reader.address, stamp)
                sent += 1
    run.note(f"Sent snapshot {stamp.snapshot_id} to {counted(sent, 'reader')}.")
