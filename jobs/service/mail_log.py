"""What has been mailed. It is kept apart from the warehouse, all of which is published."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime

from ratings.errors import RatingsError
from ratings.publish.report.snapshot_key import SnapshotKey

from ..runtime.home import Home

SCHEMA = """
CREATE TABLE IF NOT EXISTS deliveries (
    reader TEXT, channel TEXT, snapshot_id INTEGER, created_at TEXT, as_of TEXT,
    confirmed BOOLEAN NOT NULL DEFAULT false,
    PRIMARY KEY (reader, channel, snapshot_id, created_at, as_of)
);
CREATE TABLE IF NOT EXISTS inputs (
    snapshot_id INTEGER, created_at TEXT, digest TEXT NOT NULL,
    PRIMARY KEY (snapshot_id, created_at)
);
CREATE TABLE IF NOT EXISTS backlog (channel TEXT PRIMARY KEY, since TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS alerts (topic TEXT PRIMARY KEY, sent_at TEXT NOT NULL);
"""
DELIVERY = "(reader, channel, snapshot_id, created_at, as_of) = (?, ?, ?, ?, ?)"


def reader_key(address: str) -> str:
    """Stands for an address in the log and in file names."""
    return hashlib.sha256(address.lower().encode()).hexdigest()[:16]


@dataclass(frozen=True)
class MailLog:
    db: sqlite3.Connection
    # A report written to the outbox is still owed once there is a mail server.
    channel: str

    def has_had_like(self, address: str, as_of: str, digest: str) -> bool:
        """Whether a reader had a report for this date, from these inputs or unrecorded ones."""
        found = self.db.execute(
            "SELECT 1 FROM deliveries LEFT JOIN inputs USING (snapshot_id, created_at) "
            "WHERE (reader, channel, as_of) = (?, ?, ?) AND (digest IS NULL OR digest = ?)",
            (reader_key(address), self.channel, as_of, digest),
        )
        return bool(found.fetchone())

    def last_report(self, address: str, *, confirmed: bool = True) -> SnapshotKey | None:
        """The last that arrived or, if it need not be `confirmed`, may have."""
        found = self.db.execute(
            "SELECT snapshot_id, created_at, as_of FROM deliveries "
            "WHERE reader = ? AND channel = ? AND confirmed >= ? ORDER BY rowid DESC LIMIT 1",
            (reader_key(address), self.channel, confirmed),
        ).fetchone()
        return SnapshotKey(*found) if found else None

    def is_in_doubt(self, address: str) -> bool:
        """Whether the server confirmed neither of a reader's last two reports."""
        found = self.db.execute(
            "SELECT confirmed FROM deliveries WHERE reader = ? AND channel = ? "
            "ORDER BY rowid DESC LIMIT 2",
            (reader_key(address), self.channel),
        )
        return found.fetchall() == [(False,), (False,)]

    def note_inputs(self, key: SnapshotKey, digest: str) -> None:
        query = "INSERT OR IGNORE INTO inputs VALUES (?, ?, ?)"
        self.db.execute(query, (key.snapshot_id, key.created_at, digest))

    def claim(self, address: str, key: SnapshotKey) -> None:
        """Written before the message leaves, so that no kill can make it leave twice."""
        query = "REPLACE INTO deliveries VALUES (?, ?, ?, ?, ?, false)"
        self.db.execute(query, self._delivery(address, key))

    def confirm(self, address: str, key: SnapshotKey) -> None:
        query = "REPLACE INTO deliveries VALUES (?, ?, ?, ?, ?, true)"
        self.db.execute(query, self._delivery(address, key))

    def release(self, address: str, key: SnapshotKey) -> None:
        query = f"DELETE FROM deliveries WHERE {DELIVERY}"
        self.db.execute(query, self._delivery(address, key))

    def backlog_since(self) -> datetime | None:
        """Since when most readers have been owed a report."""
        query = "SELECT since FROM backlog WHERE channel = ?"
        found = self.db.execute(query, (self.channel,)).fetchone()
        return datetime.fromisoformat(found[0]) if found else None

    def note_backlog(self, since: datetime | None) -> None:
        if since:
            self.db.execute("REPLACE INTO backlog VALUES (?, ?)", (self.channel, since.isoformat()))
        else:
            self.db.execute("DELETE FROM backlog")

    def last_alert(self, topic: str) -> datetime | None:
        found = self.db.execute("SELECT sent_at FROM alerts WHERE topic = ?", (topic,)).fetchone()
        return datetime.fromisoformat(found[0]) if found else None

    def note_alert(self, topic: str, now: datetime) -> None:
        self.db.execute("REPLACE INTO alerts VALUES (?, ?)", (topic, now.isoformat()))

    def forget_alert(self, topic: str) -> None:
        self.db.execute("DELETE FROM alerts WHERE topic = ?", (topic,))

    def _delivery(self, address: str, key: SnapshotKey) -> tuple[str | int, ...]:
        return (reader_key(address), self.channel, *key)


@contextmanager
def open_mail_log(home: Home, host: str | None) -> Iterator[MailLog]:
    home.private.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = home.private / "mail.sqlite"
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.executescript(SCHEMA)
            yield MailLog(db, "server" if host else "outbox")
    except sqlite3.Error as error:
        raise RatingsError(f"Cannot use private/{path.name}, the record of mail: {error}") from None
