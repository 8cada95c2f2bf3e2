"""The stored cross-validations, and which of them a date may use."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import TYPE_CHECKING

from ..models.penalty import WINDOW_GAMES
from .connection import Connection, value

if TYPE_CHECKING:
    from ..models.plus_minus.tuning import Tuning


@dataclass(frozen=True)
class StoredTuning:
    tuning_id: int
    as_of: date
    penalty: float
    input_digest: str
    seed: int


@dataclass(frozen=True)
class Window:
    """The games that a cross-validation uses."""

    game_ids: list[str]
    seasons: list[str]
    as_of: date
    digest: str


def tuning_for(con: Connection, day: date) -> StoredTuning | None:
    """The latest tuning that saw no game after `day`."""
    rows = con.execute(
        "SELECT tuning_id, as_of, penalty, input_digest, seed FROM tunings WHERE as_of <= ? "
        "ORDER BY as_of DESC, tuning_id DESC LIMIT 1",
        [day],
    ).fetchall()
    return StoredTuning(*rows[0]) if rows else None


def window_for(con: Connection, day: date) -> Window | None:
    """The trailing season's worth of trusted regular-season games."""
    [row] = con.execute(
        """
        SELECT list(game_id), list(DISTINCT season), max(game_date),
            md5(string_agg(digest, '' ORDER BY game_id))
        FROM (
            FROM games WHERE status = 'ok' AND season_type = 'regular' AND game_date <= ?
            ORDER BY game_date DESC, game_id DESC LIMIT ?
        )
        """,
        [day, WINDOW_GAMES],
    ).fetchall()
    return Window(*row) if row[0] else None


def add_tuning(
    con: Connection, window: Window, tuning: "Tuning", seed: int, created_at: datetime
) -> None:
    tuning_id = value(con, "SELECT coalesce(max(tuning_id), 0) + 1 FROM tunings")
    con.execute(
        "INSERT INTO tunings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            *(tuning_id, window.as_of, max(window.seasons), created_at, len(window.game_ids)),
            *(tuning.folds, seed, tuning.penalty, window.digest),
        ],
    )
    con.execute(
        "INSERT INTO tuning_curves SELECT ?, unnest(?), unnest(?), unnest(?)",
        [tuning_id, *(tuning.curve[c].to_list() for c in ("penalty", "error", "standard_error"))],
    )
