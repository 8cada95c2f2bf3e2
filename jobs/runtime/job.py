"""What every job that writes has in common: the lock, the record in `runs`, and publication."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from time import monotonic

import duckdb

from ratings.errors import MailError, RatingsError, is_disk_full
from ratings.publish.database import copy_database, publish_database
from ratings.warehouse.blocks import is_damaged
from ratings.warehouse.connection import Connection, connect, open_working, value

from .backups import newest_whole_copy, stored_copies
from .edits import keep_edits, note_publication
from .home import Home
from .lock import hold
from .log_file import LogFile

log = logging.getLogger("ratings")
log.setLevel(logging.INFO)

# Nobody sees these fail, so their failures are published for `ratings status` to find.
UNATTENDED = ("run", "tune", "email")
RESTORE = "`ratings restore` brings back the newest whole copy"


@dataclass
class Run:
    """A job in progress, and afterwards its result.

    Its messages are published. A path, or text from a user's file, goes only to `log`.
    """

    con: Connection
    started_at: datetime  # UTC, without a zone, as the database keeps it
    outcome: str = "ok"
    messages: list[str] = field(default_factory=list)

    def note(self, text: str) -> None:
        log.info(text)
        self.messages.append(text)

    def incomplete(self, text: str) -> None:
        """Say what is missing. The job goes on, and its exit code will tell."""
        log.warning(text)
        self.messages.append(text)
        self.outcome = "incomplete"

    @property
    def message(self) -> str:
        return "\n".join(self.messages)


@contextmanager
def job(
    home: Home, name: str, now: datetime | None = None, options: str | None = None
) -> Iterator[Run]:
    with hold(home, name), recorded(home, name, now, options) as run:
        yield run


@contextmanager
def recorded(
    home: Home, name: str, now: datetime | None = None, options: str | None = None
) -> Iterator[Run]:
    """A job's life inside a home that the caller already holds."""
    started_at = (now or datetime.now(UTC)).astimezone(UTC).replace(tzinfo=None)
    with _logged(home, name), _explaining_damage(home), closing(_open_warehouse(home)) as con:
        run = Run(con, started_at)
        run_id, began = _begin(run, name, options), monotonic()
        try:
            yield run
        except Exception as error:
            run.outcome = "failed"
            run.messages.append(_public_cause(error))
            # On a full disk this fails too, and the first error is the one worth showing.
            with suppress(OSError, duckdb.Error, RatingsError):
                _finish(run, run_id, monotonic() - began)
                if name in UNATTENDED:
                    _publish(run, home)
            raise
        _finish(run, run_id, monotonic() - began)
        _publish(run, home)


def _public_cause(error: Exception) -> str:
    if isinstance(error, MailError):
        return str(error)
    return "The disk is full." if is_disk_full(error) else "The log has the cause."


@contextmanager
def _explaining_damage(home: Home) -> Iterator[None]:
    """Damage can surface as any error, or only when the database is copied."""
    try:
        yield
    except Exception as error:
        if home.warehouse.exists() and is_damaged(home.warehouse):
            raise RatingsError(
                f"{home.warehouse} is damaged, so nothing was published or backed up. {RESTORE}. "
                "Then run the job again, and check the disk."
            ) from error
        raise


def _open_warehouse(home: Home) -> Connection:
    # A new, empty warehouse would be published over snapshots that cannot be made again.
    if not home.warehouse.exists() and stored_copies(home):
        copy = newest_whole_copy(home)
        copy_database(copy, home.warehouse)
        log.info(f"There was no working database, so this one starts from {copy}.")
    elif not home.warehouse.exists():
        # Made under another name, so that a kill cannot leave half a file under this one.
        fresh = home.private / "fresh.duckdb"
        for leftover in home.private.glob(f"{fresh.name}*"):
            leftover.unlink()
        with connect(fresh) as con:
            con.execute("CHECKPOINT")
        fresh.replace(home.warehouse)
    try:
        return open_working(home.warehouse)
    except duckdb.Error as error:
        if is_disk_full(error):
            raise
        raise RatingsError(
            f"Cannot open {home.warehouse}: {error}\nIf it is damaged, {RESTORE}."
        ) from error


def _begin(run: Run, name: str, options: str | None) -> int:
    run.con.execute("UPDATE runs SET outcome = 'interrupted' WHERE outcome = 'running'")
    run_id: int = value(
        run.con,
        "INSERT INTO runs (run_id, job, options, started_at, outcome) "
        "SELECT coalesce(max(run_id), 0) + 1, $job, $options, $at, 'running' FROM runs "
        "RETURNING run_id",
        job=name,
        options=options,
        at=run.started_at,
    )
    return run_id


def _finish(run: Run, run_id: int, seconds: float) -> None:
    run.con.execute(
        "UPDATE runs SET finished_at = started_at + to_seconds(?), outcome = ?, message = ? "
        "WHERE run_id = ?",
        [seconds, run.outcome, run.message, run_id],
    )


def _publish(run: Run, home: Home) -> None:
    # Closing would also checkpoint, but says nothing if that fails.
    run.con.execute("CHECKPOINT")
    run.con.close()
    note_publication(home, home.warehouse)
    publish_database(home.warehouse, home.database, partial(keep_edits, home))


@contextmanager
def _logged(home: Home, name: str) -> Iterator[None]:
    file = LogFile(home.log, name)
    log.addHandler(file)
    try:
        yield
    except Exception as error:
        failure = (type(error), error, error.__traceback__)
        file.handle(log.makeRecord(log.name, logging.ERROR, "", 0, "failed", (), failure))
        raise
    finally:
        log.removeHandler(file)
        file.close()
