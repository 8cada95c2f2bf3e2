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
    problem: str | None

    @property
    def name(self) -> str:
        """`BOS at NYK, 15 January 2025 (0022400567)`, or as much of that as is known."""
        day = long_date(self.game_date) if self.game_date else None
        known = ", ".join(filter(None, [self.matchup, day]))
        return one_line(f"{known} ({self.game_id})" if known else f"Game {self.game_id}")


def read_missing_games(con: Connection, season: str | None = None) -> list[MissingGame]:
    """Quarantined and pending games, newest first."""
    found = con.execute(sql("queries/games_left_out"), {"season": season}).fetchall()
    return [MissingGame(*row) for row in found]
