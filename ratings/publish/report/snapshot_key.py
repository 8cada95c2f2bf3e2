"""Which snapshot a report was made from."""

from typing import NamedTuple

from ...warehouse.connection import Connection, value


class SnapshotKey(NamedTuple):
    snapshot_id: int
    # Restoring a backup frees ids for reuse, so an id alone does not name a snapshot.
    created_at: str
    as_of: str


def current_key(con: Connection) -> SnapshotKey | None:
    query = "SELECT snapshot_id, created_at::VARCHAR, as_of::VARCHAR FROM current_snapshot"
    found = con.execute(query).fetchone()
    return SnapshotKey(*found) if found else None


def snapshot_of(con: Connection, key: SnapshotKey, season: str) -> int | None:
    """The stamp's snapshot id, unless it is of another season or a restore has lost it."""
    snapshot_id: int | None = value(
        con,
        "SELECT snapshot_id FROM snapshots "
        "WHERE snapshot_id = $id AND created_at = $made::TIMESTAMP AND season = $season",
        id=key.snapshot_id,
        made=key.created_at,
        season=season,
    )
    return snapshot_id
