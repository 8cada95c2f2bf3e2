"""The feed's files: where each one is, and which game ids a season can have."""

from dataclasses import dataclass
from itertools import product

from ...errors import RatingsError
from ..documents import Identity, identify

FIRST_FEED_SEASON = "2019-20"  # the feed has no box scores before it

# Ranges of serial numbers. 2019-20 stopped in March, and restarted in July with new ones.
USUAL_SERIALS = [range(1, 1231)]
SERIALS = {"2019-20": [range(1, 974), range(1231, 1319)], "2020-21": [range(1, 1081)]}
SERIES_BY_ROUND = {"005": {1: 4, 2: 2}, "004": {1: 8, 2: 4, 3: 2, 4: 1}}
GAMES_IN_SERIES = {"005": 1, "004": 7}


@dataclass(frozen=True)
class FeedFile:
    kind: str  # as `identify` names it
    game_id: str | None
    path: str  # under a base URL

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    def check(self, data: bytes) -> Identity:
        identity = identify(self.name, data)
        if (identity.kind, identity.game_id) != (self.kind, self.game_id):
            raise RatingsError("it holds another game or another kind of document")
        return identity


SCHEDULE = FeedFile("schedule", None, "staticData/scheduleLeagueV2.json")


def play_by_play(game_id: str) -> FeedFile:
    return FeedFile("play_by_play", game_id, f"liveData/playbyplay/playbyplay_{game_id}.json")


def box_score(game_id: str) -> FeedFile:
    return FeedFile("box_score", game_id, f"liveData/boxscore/boxscore_{game_id}.json")


def regular_ids(season: str) -> list[str]:
    serials = SERIALS.get(season, USUAL_SERIALS)
    return [f"002{season[2:4]}{serial:05d}" for run in serials for serial in run]


def knockout_ids(season: str) -> list[str]:
    """The Cup final, and every play-in and playoff game that could have been needed."""
    return [f"006{season[2:4]}00001"] + [
        f"{kind}{season[2:4]}00{stage}{series}{game + 1}"
        for kind, rounds in SERIES_BY_ROUND.items()
        for stage, count in rounds.items()
        for series, game in product(range(count), range(GAMES_IN_SERIES[kind]))
    ]


def shifted(game_id: str, steps: int) -> str:
    return f"{int(game_id) + steps:010d}"
