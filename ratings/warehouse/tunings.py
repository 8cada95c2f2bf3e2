"""The stored cross-validations, and which of them a date may use."""

from dataclasses import dataclass
from datetime import date, datetime
from hashlib import md5

from ..history import Games
from ..models.plus_minus.tuning import Tuning
from ..resources import code_version, package_digest
from .connection import Connection, value
from .frames import rows_of


@dataclass(frozen=True)
class StoredTuning:
    tuning_id: int
    as_of: date
    penalty: float
    input_digest: str
    seed: int
    code_version: str | None


def tuning_for(con: Connection, day: date) -> StoredTuning | None:
    """The latest tuning that saw no game after `day`."""
    rows = con.execute(
        "SELECT tuning_id, as_of, penalty, input_digest, seed, code_version FROM tunings "
        "WHERE as_of <= ? ORDER BY as_of DESC, tuning_id DESC LIMIT 1",
        [day],
    ).fetchall()
    return StoredTuning(*rows[0]) if rows else None


def digest_of(con: Connection, window: Games) -> str:
    digests = rows_of(con, "games", window["game_id"].to_list()).sort("game_id")["digest"]
    return md5("".join([package_digest(), *digests]).encode()).hexdigest()


def add_tuning(con: Connection, window: Games, tuning: Tuning, seed: int, at: datetime) -> None:
    tuning_id = value(con, "SELECT coalesce(max(tuning_id), 0) + 1 FROM tunings")
    con.execute(
        "INSERT INTO tunings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            *(tuning_id, window["game_date"][-1], window["season"][-1], at, window.height),
            *(tuning.folds, seed, tuning.penalty, digest_of(con, window), code_version()),
        ],
    )
    con.execute(
        "INSERT INTO tuning_curves SELECT ?, unnest(?), unnest(?), unnest(?)",
        [tuning_id, *(tuning.curve[c].to_list() for c in ("penalty", "error", "standard_error"))],
    )
