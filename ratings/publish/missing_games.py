"""The games that the ratings lack."""

from dataclasses import dataclass
from datetime import date

from ..resources import sql
from ..warehouse.connection import Connection
from .formats import long_date, one_line


@dataclass(frozen=True)
class MissingGame:
    game_id: str
    game_date: date | None
    season_type: str
    matchup: str | None
    status: str
    problem: str | None  # for the operator, with ids and what to do
    reason: str  # for readers
    affects_ratings: bool

    @property
    def label(self) -> str:
        """`BOS at NYK, 15 January 2025`, or as much of that as is known."""
        day = long_date(self.game_date) if self.game_date else "date unknown"
        return one_line(f"{self.matchup or 'Teams unknown'}, {day}")

    @property
    def name(self) -> str:
        return f"{self.label} ({self.game_id})"


def read_missing_games(con: Connection) -> list[MissingGame]:
    """Quarantined and pending games, newest first."""
    found = con.execute(sql("queries/games_left_out")).fetchall()
    return [MissingGame(*row) for row in found]
