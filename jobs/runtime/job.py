"""What every job that writes has in common: the lock, the record in `runs`, and publication."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from logging.handlers import RotatingFileHandler
from time import monotonic

import duckdb

from ratings.errors import RatingsError
from ratings.publish.database import copy_database, publish_database
from ratings.warehouse.connection import Connection, connect, open_published, value

from .home import Home
from .lock import hold

log = logging.getLogger("ratings")
log.setLevel(logging.INFO)

# Nobody sees these fail, so their failures are published for `ratings status` to find.
UNATTENDED = {"run", "tune", "email"}
LOG_BYTES = 2_000_000


@dataclass
class Run:
    """A job in progress, and afterwards its result."""

    con: Connection
    started_at: datetime  # UTC, without a zone, as the database keeps it
    outcome: str = "ok"
    options: str | None = None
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
def job(home: Home, name: str, now: datetime | None = None) -> Iterator[Run]:
    with hold(home, name), recorded(home, name, now) as run:
        yield run


@contextmanager
def recorded(home: Home, name: str, now: datetime | None = None) -> Iterator[Run]:
    """A job's life inside a home that the caller already holds."""
    started_at = (now or datetime.now(UTC)).astimezone(UTC).replace(tzinfo=None)
    with _logged(home, name), closing(_open_warehouse(home)) as con:
        run = Run(con, started_at)
        run_id, began = _begin(run, name), monotonic()
        try:
            yield run
        except Exception as error:
            run.outcome = "failed"
            run.messages.append(str(error) or type(error).__name__)
            # On a full disk this fails too, and the first error is the one worth showing.
            with suppress(OSError, duckdb.Error):
                _finish(run, run_id, monotonic() - began)
                if name in UNATTENDED:
                    _publish(run, home)
            raise
        _finish(run, run_id, monotonic() - began)
        _publish(run, home)


def _open_warehouse(home: Home) -> Connection:
    # A new, empty warehouse would be published over snapshots that cannot be made again.
    if home.database.exists() and not home.warehouse.exists():
        open_published(home.database).close()
        copy_database(home.database, home.warehouse)
    elif not home.warehouse.exists():
        # Made under another name, so that a kill cannot leave half a file under this one.
        fresh = home.private / "fresh.duckdb"
        for leftover in home.private.glob(f"{fresh.name}*"):
            leftover.unlink()
        connect(fresh).close()
        fresh.replace(home.warehouse)
    try:
        return connect(home.warehouse)
    except duckdb.Error as error:
        raise RatingsError(
            f"Cannot open {home.warehouse}: {error}\n"
            "If it is damaged, `ratings restore` brings back the latest backup."
        ) from error


def _begin(run: Run, name: str) -> int:
    run.con.execute("UPDATE runs SET outcome = 'interrupted' WHERE outcome = 'running'")
    run_id: int = value(
        run.con,
        "INSERT INTO runs (run_id, job, started_at, outcome) "
        "SELECT coalesce(max(run_id), 0) + 1, $job, $at, 'running' FROM runs RETURNING run_id",
        job=name,
        at=run.started_at,
    )
    return run_id


def _finish(run: Run, run_id: int, seconds: float) -> None:
    run.con.execute(
        "UPDATE runs SET finished_at = started_at + to_seconds(?), outcome = ?, message = ?, "
        "options = ? WHERE run_id = ?",
        [seconds, run.outcome, run.message, run.options, run_id],
    )


def _publish(run: Run, home: Home) -> None:
    # Closing would also checkpoint, but says nothing if that fails.
    run.con.execute("CHECKPOINT")
    run.con.close()
    publish_database(home.warehouse, home.database)


@contextmanager
def _logged(home: Home, name: str) -> Iterator[None]:
    file = RotatingFileHandler(home.log, maxBytes=LOG_BYTES, backupCount=3, encoding="utf-8")
    file.setFormatter(logging.Formatter(f"%(asctime)s {name} %(levelname)s %(message)s"))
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
