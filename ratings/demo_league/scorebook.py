"""The record of a game as it is played: the feed's actions, and beside them the truth."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from typing import Any

from .players import Player, Team

HOME, AWAY = 0, 1

Players = tuple[Player, ...]


@dataclass(frozen=True)
class Fixture:
    """A game to be played. Pairs are (home, away); a squad lists those fit to play, best first."""

    game_id: str
    day: date
    teams: tuple[Team, Team]
    rosters: tuple[Players, Players]
    squads: tuple[Players, Players]


@dataclass(slots=True)
class Stint:
    period: int
    fives: tuple[Players, Players]
    seconds: int = 0
    possessions: list[int] = field(default_factory=lambda: [0, 0])
    points: list[int] = field(default_factory=lambda: [0, 0])


class Scorebook:
    def __init__(self, fixture: Fixture) -> None:
        self.fixture = fixture
        self.actions: list[dict[str, Any]] = []
        self.stints: list[Stint] = []
        # Each player's box score, under the feed's names.
        self.lines: defaultdict[Player, Counter[str]] = defaultdict(Counter)
        self.score = [0, 0]
        self.period = 0
        self.clock = 0
        self.ball = HOME

    def write(
        self,
        action_type: str,
        sub_type: str,
        side: int | None = None,
        player: Player | None = None,
        **details: Any,
    ) -> None:
        number = len(self.actions) + 1
        teams = self.fixture.teams
        action = {
            "actionNumber": number,
            "orderNumber": 10_000 * number,
            "period": self.period,
            "clock": duration(self.clock),
            "actionType": action_type,
            "subType": sub_type,
            "qualifiers": (),
            "personId": 0,
            "possession": teams[self.ball].team_id,
            "scoreHome": str(self.score[HOME]),
            "scoreAway": str(self.score[AWAY]),
            **details,
        }
        if side is not None:
            action["teamId"] = teams[side].team_id
            action["teamTricode"] = teams[side].abbreviation
        if player:
            action["personId"] = player.player_id
            action["playerName"] = player.surname
            action["playerNameI"] = f"{player.given_name[0]}. {player.surname}"
        self.actions.append(action)

    def credit(self, stint: Stint, side: int, player: Player, points: int) -> None:
        self.score[side] += points
        stint.points[side] += points
        self.lines[player]["points"] += points

    def close(self) -> None:
        """Add up each player's time and plus-minus."""
        for stint in self.stints:
            for side, five in enumerate(stint.fives):
                margin = stint.points[side] - stint.points[1 - side]
                for player in five:
                    line = self.lines[player]
                    line["seconds"] += stint.seconds
                    line["plusMinusPoints"] += margin


@cache
def duration(seconds: int) -> str:
    return f"PT{seconds // 60:02d}M{seconds % 60:02d}.00S"
