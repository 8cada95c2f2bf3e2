"""What a snapshot is made from, and whether that snapshot exists already."""

from dataclasses import dataclass
from datetime import date

from ..resources import sql
from .connection import Connection, value


@dataclass(frozen=True)
class Inputs:
    season: str
    as_of: date
    games: int
    games_left_out: int
    earlier_digest: str  # earlier seasons and the player list
    digest: str  # those, and this season's games


@dataclass(frozen=True)
class SnapshotSpec:
    """Everything that decides a snapshot's numbers."""

    inputs: Inputs
    kind: str
    tuning_id: int | None
    penalty: float
    settings: str
    seed: int
    code_version: str


def inputs_for(con: Connection, day: date) -> Inputs | None:
    rows = con.execute(sql("queries/snapshot_inputs"), {"day": day}).fetchall()
    return Inputs(*rows[0]) if rows else None


def existing_snapshot(con: Connection, recipe: SnapshotSpec) -> int | None:
    """The snapshot that makes this one needless: the newest of its kind, or a published one."""
    snapshot_id: int | None = value(
        con,
        """
        SELECT snapshot_id FROM snapshots
        WHERE as_of = $as_of AND kind IN ($kind, 'published')
        QUALIFY version = max(version) OVER (PARTITION BY kind)
            AND (input_digest, penalty, settings, code_version)
                = ($digest, $penalty, $settings, $code_version)
        """,
        as_of=recipe.inputs.as_of,
        kind=recipe.kind,
        digest=recipe.inputs.digest,
        penalty=recipe.penalty,
        settings=recipe.settings,
        code_version=recipe.code_version,
    )
    return snapshot_id
