"""pbpstats, from local files to stints, with no request to any host."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

from .report import NoPeer
from .timing import Timing, once

NO_SHOTS = {"resultSets": [{"headers": [], "rowSet": []}]}


class WantsTheNetwork(Exception):
    pass


@dataclass
class Answer:
    decoding: Timing = field(default_factory=lambda: Timing(0, 0))
    failures: Counter[str] = field(default_factory=Counter)
    seconds: Counter[tuple[str, int]] = field(default_factory=Counter)  # by game and player
    points: Counter[tuple[str, int]] = field(default_factory=Counter)  # by game and team
    possessions: Counter[tuple[str, int]] = field(default_factory=Counter)


def parse_season(folder: Path, live: bool) -> Timing:
    """The time for each `<anything>_<game id>.json` in the folder, with an `Answer`."""
    try:
        from pbpstats.data_loader import LivePossessionLoader, StatsNbaPossessionLoader
    except ImportError:
        raise NoPeer("pbpstats is not installed") from None

    loader = LivePossessionLoader if live else StatsNbaPossessionLoader
    total, answer = Timing(0, 0), Answer()

    def attempt(game_id: str, document: object) -> dict[Any, Counter[Any]]:
        try:
            return _stints(loader(game_id, _source(document)))
        except Exception as error:
            answer.failures[type(error).__name__] += 1
            return {}

    # Every request of its goes through this one function.
    with patch("requests.get", side_effect=WantsTheNetwork):
        for file in sorted(folder.glob("*_*.json")):
            game_id = file.stem[-10:]
            decoded = once(lambda path: json.loads(path.read_bytes()), file)
            parsed = once(attempt, game_id, decoded.result)
            answer.decoding += decoded
            total += decoded + parsed
            for lineup, sums in parsed.result.items():
                for player in lineup:
                    answer.seconds[game_id, player] += sums["seconds"]
                for key, amount in sums.items():
                    if key != "seconds":
                        getattr(answer, key[0])[game_id, key[1]] += amount
    return replace(total, result=answer)


def _source(document: object) -> SimpleNamespace:
    """In place of its file loaders, which would also read shot charts and rewrite our files."""
    shots = SimpleNamespace(load_data=lambda _: (NO_SHOTS, NO_SHOTS))
    events = SimpleNamespace(
        file_directory=None, load_data=lambda _: document, shots_source_loader=shots
    )
    return SimpleNamespace(file_directory=None, enhanced_pbp_source_loader=events)


def _stints(game: Any) -> dict[Any, Counter[Any]]:
    """Sums for each ten players. Its `current_players` is slow, so it is read only at changes."""
    from pbpstats.resources.enhanced_pbp import FieldGoal, FreeThrow, StartOfPeriod, Substitution

    stints: dict[Any, Counter[Any]] = defaultdict(Counter)
    sums: Counter[Any] = Counter()
    change, clock = None, 0.0
    for possession in game.items:
        for event in possession.events:
            now = event.seconds_remaining
            if isinstance(event, StartOfPeriod):
                change, clock = event, now
            elif now < clock:
                if change:
                    lineup = frozenset().union(*change.current_players.values())
                    change, sums = None, stints[lineup]
                sums["seconds"] += clock - now
                clock = now
            if isinstance(event, Substitution):
                change = event
            elif isinstance(event, FieldGoal | FreeThrow) and event.is_made:
                sums["points", event.team_id] += event.shot_value
        sums["possessions", possession.offense_team_id] += event.count_as_possession
    return stints
