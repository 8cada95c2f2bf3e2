"""Simulated games in the feed's own JSON."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime, time, timedelta
from itertools import groupby
from typing import Any

import msgspec

from ..league import EASTERN, REGULATION_PERIODS
from .players import Team
from .scorebook import AWAY, HOME, Fixture, Scorebook, duration

Document = tuple[str, bytes]

# Late enough that the date in UTC is the next one, as it is for most real games.
TIP_OFF = time(20, 30, tzinfo=EASTERN)
GAME_LENGTH = timedelta(hours=2, minutes=15)
SCHEDULED, FINAL = 1, 3
SIDES = {"homeTeam": HOME, "awayTeam": AWAY}
COUNTS = (
    "points plusMinusPoints twoPointersMade twoPointersAttempted threePointersMade "
    "threePointersAttempted freeThrowsMade freeThrowsAttempted assists reboundsOffensive "
    "reboundsDefensive steals blocks turnovers foulsPersonal foulsDrawn"
)


def play_by_play(game: Scorebook, marked: bool) -> Document:
    game_id, ended = game.fixture.game_id, _tip_off(game.fixture) + GAME_LENGTH
    edited = _stamp(ended.astimezone(UTC))
    for action in game.actions:
        action["edited"] = edited
    body = {"gameId": game_id, "actions": game.actions}
    return f"playbyplay_{game_id}.json", _encode(ended, marked, game=body)


def box_score(game: Scorebook, marked: bool) -> Document:
    fixture, tip_off = game.fixture, _tip_off(game.fixture)
    body = {
        **_heading(fixture, FINAL),
        "gameTimeUTC": _stamp(tip_off.astimezone(UTC)),
        "gameEt": tip_off.isoformat(),
        "regulationPeriods": REGULATION_PERIODS,
        "period": game.period,
    }
    for key, side in SIDES.items():
        body[key] = {**_team(fixture.teams[side], game.score[side]), "players": _lines(game, side)}
    return f"boxscore_{fixture.game_id}.json", _encode(tip_off + GAME_LENGTH, marked, game=body)


def schedule(
    season: str,
    fixtures: Iterable[Fixture],
    scores: Mapping[str, list[int]],
    through: date,
    marked: bool,
) -> Document:
    """The schedule on the morning after `through`; the games in `scores` are final."""
    dates = [
        {"gameDate": f"{day:%m/%d/%Y} 00:00:00", "games": [_entry(f, scores) for f in games]}
        for day, games in groupby(fixtures, key=lambda fixture: fixture.day)
    ]
    body = {"seasonYear": season, "leagueId": "00", "gameDates": dates}
    written = datetime.combine(through, TIP_OFF) + GAME_LENGTH
    return "scheduleLeagueV2.json", _encode(written, marked, leagueSchedule=body)


def _entry(fixture: Fixture, scores: Mapping[str, list[int]]) -> dict[str, Any]:
    score = scores.get(fixture.game_id, [0, 0])
    return {
        **_heading(fixture, FINAL if fixture.game_id in scores else SCHEDULED),
        "gameDateEst": f"{fixture.day}T00:00:00Z",
        "gameDateTimeEst": _stamp(_tip_off(fixture)),
        "gameDateTimeUTC": _stamp(_tip_off(fixture).astimezone(UTC)),
        "postponedStatus": "N",
        **{key: _team(fixture.teams[side], score[side]) for key, side in SIDES.items()},
    }


def _heading(fixture: Fixture, status: int) -> dict[str, Any]:
    home, away = fixture.teams
    return {
        "gameId": fixture.game_id,
        "gameCode": f"{fixture.day:%Y%m%d}/{away.abbreviation}{home.abbreviation}",
        "gameStatus": status,
        "gameStatusText": "Final" if status == FINAL else "8:30 pm ET",
    }


def _team(team: Team, score: int) -> dict[str, Any]:
    return {
        "teamId": team.team_id,
        "teamName": team.name,
        "teamCity": team.city,
        "teamTricode": team.abbreviation,
        "score": score,
    }


def _lines(game: Scorebook, side: int) -> list[dict[str, Any]]:
    lines, counts = [], COUNTS.split()
    for player in game.fixture.rosters[side]:
        line = game.lines.get(player) or Counter()
        statistics: dict[str, int | str] = {name: line.get(name, 0) for name in counts}
        for what in ("Made", "Attempted"):
            statistics[f"fieldGoals{what}"] = (
                line[f"twoPointers{what}"] + line[f"threePointers{what}"]
            )
        statistics["minutes"] = duration(line["seconds"])
        lines.append(
            {
                "personId": player.player_id,
                "name": player.name,
                "firstName": player.given_name,
                "familyName": player.surname,
                "status": "ACTIVE" if player in game.fixture.squads[side] else "INACTIVE",
                "starter": str(int(player in game.stints[0].fives[side])),
                "played": str(int(line["seconds"] > 0)),
                "statistics": statistics,
            }
        )
    return lines


def _tip_off(fixture: Fixture) -> datetime:
    return datetime.combine(fixture.day, TIP_OFF)


def _stamp(moment: datetime) -> str:
    """The feed ends its times in Z, even those that are Eastern."""
    return f"{moment:%Y-%m-%dT%H:%M:%S}Z"


def _encode(written: datetime, marked: bool, **body: dict[str, Any]) -> bytes:
    meta = {"version": 1, "time": _stamp(written.astimezone(UTC))}
    return msgspec.json.encode({"meta": {**meta, "simulated": True} if marked else meta, **body})
