"""What has been mailed. It is kept apart from the warehouse, all of which is published."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime

from ratings.errors import RatingsError
from ratings.publish.report.stamp import Stamp

from ..runtime.home import Home

SCHEMA = """
CREATE TABLE IF NOT EXISTS deliveries (
    reader TEXT, channel TEXT, snapshot_id INTEGER, created_at TEXT, as_of TEXT,
    confirmed BOOLEAN NOT NULL DEFAULT false,
    PRIMARY KEY (reader, channel, snapshot_id, created_at, as_of)
);
CREATE TABLE IF NOT EXISTS alerts (topic TEXT PRIMARY KEY, sent_at TEXT NOT NULL);
"""
DELIVERY = "(reader, channel, snapshot_id, created_at, as_of) = (?, ?, ?, ?, ?)"


def reader_key(address: str) -> str:
    """Stands for an address in the ledger and in file names."""
    return hashlib.sha256(address.lower().encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Ledger:
    db: sqlite3.Connection
    # A report written to the outbox is still owed once there is a mail server.
    channel: str

    def has_had(self, address: str, stamp: Stamp) -> bool:
        query = f"SELECT 1 FROM deliveries WHERE {DELIVERY}"
        return bool(self.db.execute(query, self._delivery(address, stamp)).fetchone())

    def last_report(self, address: str) -> Stamp | None:
        found = self.db.execute(
            "SELECT snapshot_id, created_at, as_of FROM deliveries "
            "WHERE reader = ? AND channel = ? AND confirmed ORDER BY rowid DESC LIMIT 1",
            (reader_key(address), self.channel),
        ).fetchone()
        return Stamp(*found) if found else None

    def claim(self, address: str, stamp: Stamp) -> None:
        """Written before the message leaves, so that no kill can make it leave twice."""
        query = "INSERT INTO deliveries VALUES (?, ?, ?, ?, ?, false)"
        self.db.execute(query, self._delivery(address, stamp))

    def confirm(self, address: str, stamp: Stamp) -> None:
        query = "REPLACE INTO deliveries VALUES (?, ?, ?, ?, ?, true)"
        self.db.execute(query, self._delivery(address, stamp))

    def release(self, address: str, stamp: Stamp) -> None:
        query = f"DELETE FROM deliveries WHERE {DELIVERY}"
        self.db.execute(query, self._delivery(address, stamp))

    def last_alert(self, topic: str) -> datetime | None:
        found = self.db.execute("SELECT sent_at FROM alerts WHERE topic = ?", (topic,)).fetchone()
        return datetime.fromisoformat(found[0]) if found else None

    def note_alert(self, topic: str, now: datetime) -> None:
        self.db.execute("REPLACE INTO alerts VALUES (?, ?)", (topic, now.isoformat()))

    def forget_alert(self, topic: str) -> None:
        self.db.execute("DELETE FROM alerts WHERE topic = ?", (topic,))

    def _delivery(self, address: str, stamp: Stamp) -> tuple[str | int, ...]:
        return (reader_key(address), self.channel, *stamp)


@contextmanager
def open_ledger(home: Home, host: str | None) -> Iterator[Ledger]:
    home.private.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = home.private / "mail.sqlite"
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.executescript(SCHEMA)
            yield Ledger(db, "server" if host else "outbox")
    except sqlite3.Error as error:
        raise RatingsError(f"Cannot use private/{path.name}, the record of mail: {error}") from None
