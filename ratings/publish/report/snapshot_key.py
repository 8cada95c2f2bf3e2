"""Which snapshot a report was made from."""

from typing import NamedTuple

from ...warehouse.connection import Connection, value


class SnapshotKey(NamedTuple):
    snapshot_id: int
    # Restoring a backup frees ids for reuse, so an id alone does not name a snapshot.
    created_at: str
    as_of: str


KEYS = "SELECT snapshot_id, created_at::VARCHAR, as_of::VARCHAR FROM"


def current_key(con: Connection) -> SnapshotKey | None:
    found = con.execute(f"{KEYS} current_snapshot").fetchone()
    return SnapshotKey(*found) if found else None


def stored_keys(con: Connection) -> set[SnapshotKey]:
    return {SnapshotKey(*row) for row in con.execute(f"{KEYS} snapshots").fetchall()}


def current_inputs(con: Connection) -> str:
    """A digest that stays the same when a lost snapshot is made again."""
    return str(value(con, "SELECT input_digest FROM current_snapshot"))


def snapshot_of(con: Connection, key: SnapshotKey, season: str) -> int | None:
    """The key's snapshot id, unless it is of another season or a restore has lost it."""
    snapshot_id: int | None = value(
        con,
        "SELECT snapshot_id FROM snapshots "
        "WHERE snapshot_id = $id AND created_at = $made::TIMESTAMP AND season = $season",
        id=key.snapshot_id,
        made=key.created_at,
        season=season,
    )
    return snapshot_id
