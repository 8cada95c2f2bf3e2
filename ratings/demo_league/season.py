"""A season of the invented league: who plays whom, when, and with which players."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property
from itertools import count
from random import Random

from ..errors import RatingsError
from ..league import USUAL_SEASON_GAMES, start_year
from . import documents
from .documents import Document
from .game import play
from .players import ROSTER_SIZE, TEAMS, Player, Team, player_in
from .scorebook import AWAY, HOME, Fixture, Players, Scorebook

RESTED = 0.1  # the chance that a player sits a game out
SMALLEST_SQUAD = 9
ROUNDS_BETWEEN_DAYS_OFF = 10
LARGEST_BRACKET = 16
SERIES_WINS = 4


@dataclass(frozen=True)
class Season:
    """The same arguments always give the same games, and seasons of one seed share players.

    `games` is each team's number. A round of games takes two days, from `opening` (by default
    22 October). `playoffs` adds a Cup final, a play-in game and a bracket. `marked=False` leaves
    out `meta.simulated`, for tests that need the documents taken as real.
    """

    name: str = "2024-25"
    teams: int = len(TEAMS)
    games: int = USUAL_SEASON_GAMES
    seed: int = 0
    opening: date | None = None
    playoffs: bool = False
    marked: bool = True
    _scores: dict[str, list[int]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def __post_init__(self) -> None:
        if self.teams not in range(2, len(TEAMS) + 1, 2) or self.games < 1:
            raise RatingsError(
                f"A simulated season needs an even number of teams, up to {len(TEAMS)}, "
                "and at least one game."
            )

    @cached_property
    def players(self) -> list[Player]:
        year = start_year(self.name)
        return [player_in(self.seed, place, year) for place in range(self.teams * ROSTER_SIZE)]

    @cached_property
    def fixtures(self) -> list[Fixture]:
        """Every game, in order of date."""
        rosters = self._traded(self.players, "summer", 2 * self.teams)
        day = self.opening or date(start_year(self.name), 10, 22)
        serials, fixtures = count(1), []
        for number in range(self.games):
            if number == (self.games + 1) // 2:
                rosters = self._traded(rosters, "deadline", self.teams // 2)
            for position, (home, away) in enumerate(_round(self.teams, number)):
                when = day + timedelta(2 * position >= self.teams // 2)
                fixtures.append(self._fixture("002", next(serials), when, home, away, rosters))
            day += timedelta(2 + ((number + 1) % ROUNDS_BETWEEN_DAYS_OFF == 0))
        if self.playoffs:
            fixtures += self._postseason(day, rosters)
        return sorted(fixtures, key=lambda fixture: (fixture.day, fixture.game_id))

    @property
    def days(self) -> list[date]:
        """The dates with games."""
        return sorted({fixture.day for fixture in self.fixtures})

    def play(self, fixture: Fixture) -> Scorebook:
        game = play(fixture, Random(f"{self.seed}/{fixture.game_id}"))
        self._scores[fixture.game_id] = game.score
        return game

    def documents(self, through: date | None = None) -> Iterator[Document]:
        """Each game's play-by-play and box score up to a date, then the schedule as of then."""
        for fixture in self.fixtures:
            if through is None or fixture.day <= through:
                yield from self.game_documents(fixture)
        yield self.schedule(through)

    def game_documents(self, fixture: Fixture) -> list[Document]:
        game = self.play(fixture)
        return [documents.play_by_play(game, self.marked), documents.box_score(game, self.marked)]

    def schedule(self, through: date | None = None) -> Document:
        through = through or self.fixtures[-1].day
        scores = {f.game_id: self._score(f) for f in self.fixtures if f.day <= through}
        return documents.schedule(self.name, self.fixtures, scores, through, self.marked)

    def _score(self, fixture: Fixture) -> list[int]:
        return self._scores.get(fixture.game_id) or self.play(fixture).score

    def _traded(self, rosters: list[Player], window: str, trades: int) -> list[Player]:
        rng, traded = Random(f"{self.seed}/{self.name}/{window}"), list(rosters)
        for _ in range(trades):
            one, other = (
                team * ROSTER_SIZE + rng.randrange(ROSTER_SIZE)
                for team in rng.sample(range(self.teams), 2)
            )
            traded[one], traded[other] = traded[other], traded[one]
        return traded

    def _fixture(
        self, kind: str, serial: int, day: date, home: Team, away: Team, rosters: list[Player]
    ) -> Fixture:
        game_id = f"{kind}{self.name[2:4]}{serial:05d}"
        rng = Random(f"{self.seed}/{game_id}/squads")
        both = _roster(home, rosters), _roster(away, rosters)
        squads = _squad(both[HOME], rng), _squad(both[AWAY], rng)
        return Fixture(game_id, day, (home, away), both, squads)

    def _postseason(self, day: date, rosters: list[Player]) -> Iterator[Fixture]:
        alive = sorted(TEAMS[: self.teams], key=lambda t: -sum(p.net for p in _roster(t, rosters)))
        yield self._fixture("006", 1, day, alive[0], alive[1], rosters)
        yield self._fixture("005", 101, day + timedelta(1), alive[-2], alive[-1], rosters)
        alive = alive[: min(2 ** (self.teams.bit_length() - 1), LARGEST_BRACKET)]
        for stage in range(1, len(alive).bit_length()):
            winners = []
            for series in range(len(alive) // 2):
                pair = alive[series], alive[-1 - series]
                wins = dict.fromkeys(pair, 0)
                while max(wins.values()) < SERIES_WINS:
                    number = sum(wins.values()) + 1
                    home, away = pair[::-1] if number in (3, 4, 6) else pair
                    when = day + timedelta(14 * (stage - 1) + 2 * number)
                    serial = 100 * stage + 10 * series + number
                    fixture = self._fixture("004", serial, when, home, away, rosters)
                    score = self._score(fixture)
                    wins[home if score[HOME] > score[AWAY] else away] += 1
                    yield fixture
                winners.append(max(wins, key=wins.__getitem__))
            alive = winners


def _round(teams: int, number: int) -> list[tuple[Team, Team]]:
    """One round of a round robin, by the circle method."""
    turn = number % (teams - 1)
    others = TEAMS[1:teams]
    circle = [TEAMS[0], *others[turn:], *others[:turn]]
    pairs = [(circle[seat], circle[-1 - seat]) for seat in range(teams // 2)]
    return [(away, home) for home, away in pairs] if number % 2 else pairs


def _roster(team: Team, rosters: list[Player]) -> Players:
    first = TEAMS.index(team) * ROSTER_SIZE
    return tuple(rosters[first : first + ROSTER_SIZE])


def _squad(roster: Players, rng: Random) -> Players:
    """Those fit to play, in the coach's order: he sees scoring, and only some of the rest."""
    fit = [player for player in roster if rng.random() > RESTED]
    squad = fit if len(fit) >= SMALLEST_SQUAD else roster
    return tuple(sorted(squad, key=lambda p: rng.gauss(0, 0.7) - p.offense - p.defense / 2))
