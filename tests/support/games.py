"""Tiny hand-built games that can be written in either play-by-play format.

Home players are 11 to 19 and away players 21 to 29; the first five of each start. Every period
opens with a kicked ball by each starter, so that the plays show who is on, and player 11 scores
two points ten seconds from the end, or four if the game needs them for a winner.
"""

import polars as pl

from ratings.league import season_of
from ratings.sources.batch import BOX_SCORES
from ratings.sources.formats.actions import ACTIONS, read_actions
from ratings.sources.formats.starters import STARTERS
from ratings.sources.formats.v2 import COLUMNS, read_v2
from ratings.stints.derive import derive

HOME, AWAY = 1001, 1002
HOME_FIVE, AWAY_FIVE = [11, 12, 13, 14, 15], [21, 22, 23, 24, 25]
COACH = 99
FORMATS = ("v2", "livedata")

# A foul's V2 code, and its liveData subtype and descriptor.
FOULS = {
    "personal": (1, "personal", None),
    "shooting": (2, "personal", "shooting"),
    "offensive": (4, "offensive", None),
    "away-from-play": (6, "personal", "away-from-play"),
    "clear-path": (9, "personal", "clear-path"),
    "flagrant": (14, "personal", "flagrant-type-1"),
    "transition take": (31, "personal", "transition take"),
    "technical": (11, "technical", None),
    "three seconds": (17, "technical", "defensive-3-second"),
}
# The V2 code of a trip's first shot.
TRIPS = {
    ("technical", 1): 16,
    ("flagrant", 1): 20,
    ("flagrant", 2): 18,
    ("clear-path", 2): 25,
}


def team_of(player):
    if player in (HOME, AWAY):
        return player
    return {1: HOME, 2: AWAY}.get((player or 0) // 10)


def length_of(period):
    return 720 if period <= 4 else 300


class Game:
    def __init__(self, game_id="0022400001", silent=()):
        self.game_id = game_id
        self.v2, self.actions = [], []
        self.floor = {*HOME_FIVE, *AWAY_FIVE}
        self.score = {HOME: 0, AWAY: 0}
        self.now, self.clock, self.over = 0, 0, False
        self.period(1, silent=silent)

    def period(self, number, changes=(), silent=()):
        """Move on to a period. `changes` are (out, in) pairs, which only liveData logs."""
        while self.now < number:
            if self.now:
                self._end_period()
            self.now += 1
            self.clock = length_of(self.now)
            for out, entrant in changes if self.now == number else ():
                self.sub(out, entrant, logged=["livedata"])
            self._log(12, 0, None, "period", "start")
            self.clock -= 1
            for player in sorted(self.floor - set(silent if self.now == number else ())):
                self._log(7, 5, player, "violation", "kicked ball")
        return self

    def at(self, clock):
        self.clock = clock
        return self

    def shot(self, player, points=2, made=True, assist=None, block=None, feet=10.2):
        self.score[team_of(player)] += points * made
        distance = f" {round(feet)}'" if round(feet) else ""
        text = f"{'' if made else 'MISS '}Name{distance} {'3PT ' * (points == 3)}Shot"
        fields = {"shotResult": "Made" if made else "Missed", "shotDistance": feet}
        fields["assistPersonId"] = assist
        self._log(2 - made, 1, player, f"{points}pt", "Jump Shot", text, assist, block, **fields)
        return self.action("block", block) if block else self

    def miss(self, player, **options):
        return self.shot(player, made=False, **options)

    def free_throw(self, player, attempt=1, of=1, made=True, kind=None):
        self.score[team_of(player)] += made
        code = TRIPS.get((kind, of), {1: 10, 2: 11, 3: 13}[of]) + attempt - 1
        text = "Name Free Throw (1 PTS)" if made else "MISS Name Free Throw"
        fields = {"shotResult": "Made" if made else "Missed", "descriptor": kind}
        return self._log(3, code, player, "freethrow", f"{attempt} of {of}", text, **fields)

    def free_throws(self, player, kind=None):
        return self.free_throw(player, 1, 2, kind=kind).free_throw(player, 2, 2, kind=kind)

    def rebound(self, player):
        return self._log(4, 0, player, "rebound", None)

    def turnover(self, player, steal=None):
        self._log(5, 1, player, "turnover", "bad pass", second=steal)
        return self.action("steal", steal) if steal else self

    def foul(self, player, on=None, kind="personal"):
        code, subtype, descriptor = FOULS[kind]
        fields = {"descriptor": descriptor, "foulDrawnPersonId": on}
        return self._log(6, code, player, "foul", subtype, second=on, **fields)

    def double_foul(self, player, other):
        fields = {"subType": "personal", "descriptor": "double"}
        self._log(6, 10, player, "foul", None, second=other, foulDrawnPersonId=other, **fields)
        return self.action("foul", other, foulDrawnPersonId=player, **fields)

    def technical(self, player, shooter):
        return self.foul(player, kind="technical").free_throw(shooter, kind="technical")

    def ejection(self, player):
        return self._log(11, 4, player, "ejection", "other")

    def lane_violation(self, player):
        return self._log(7, 3, player, "violation", "lane")

    def replay(self):
        return self._log(18, 0, None, "instantreplay", "request")

    def jump_ball(self, home, away, to):
        self._row(10, 0, home, "Jump Ball", away, to)
        return self.action("jumpball", to, jumpBallWonPersonId=home, jumpBallLostPersonId=away)

    def sub(self, out, entrant, logged=FORMATS, happened=True):
        if happened:
            self.floor = self.floor - {out} | {entrant}
        if "v2" in logged:
            self._row(8, 0, out, "SUB", entrant, None)
        if "livedata" in logged:
            self.action("substitution", out, subType="out")
            self.action("substitution", entrant, subType="in")
        return self

    def action(self, kind, player, **fields):
        """A liveData action with no V2 row."""
        number = len(self.actions) + 1
        self.actions.append(
            {
                "gameId": self.game_id,
                "actionNumber": number,
                "orderNumber": number * 100,
                "period": self.now,
                "clock": f"PT{int(self.clock // 60):02d}M{self.clock % 60:05.2f}S",
                "actionType": kind,
                "teamId": team_of(player),
                "personId": 0 if player in (None, HOME, AWAY) else player,
                "scoreHome": self.score[HOME],
                "scoreAway": self.score[AWAY],
                **fields,
            }
        )
        return self

    def _log(self, type_, code, player, kind, subtype, text="", second=None, third=None, **fields):
        self._row(type_, code, player, text, second, third)
        return self.action(kind, player, **{"subType": subtype, **fields})

    def _row(self, type_, code, player, text, second, third):
        away = team_of(player) == AWAY
        person = {None: 0, HOME: 2, AWAY: 3, COACH: 6}.get(player, 4 + away)
        scored = type_ in (1, 13) or "PTS" in text
        row = {
            "GAME_ID": self.game_id,
            "EVENTNUM": len(self.v2) + 1,
            "EVENTMSGTYPE": type_,
            "EVENTMSGACTIONTYPE": code,
            "PERIOD": self.now,
            "PCTIMESTRING": f"{int(self.clock // 60)}:{int(self.clock % 60):02d}",
            "VISITORDESCRIPTION" if away else "HOMEDESCRIPTION": text,
            "SCORE": f"{self.score[AWAY]} - {self.score[HOME]}" if scored else None,
            "PERSON1TYPE": person,
        }
        for place, named in enumerate((player, second, third), 1):
            row[f"PLAYER{place}_ID"] = named or 0
            row[f"PLAYER{place}_TEAM_ID"] = None if named in (HOME, AWAY) else team_of(named)
        self.v2.append(row)

    def _end_period(self):
        self.at(0)._log(13, 0, None, "period", "end")

    def finish(self, tied=False):
        if not self.over:
            self.period(4).at(10).shot(11)
            if self.score[HOME] == self.score[AWAY] and not tied:
                self.shot(11)
            self._end_period()
            self.action("game", None, subType="end")
            self.over = True
        return self

    def table(self, source):
        self.finish()
        rows, schema = (self.v2, COLUMNS) if source == "v2" else (self.actions, ACTIONS)
        return pl.DataFrame(rows, schema)

    def events(self, source):
        return read(self.table(source)).events

    def listing(self, official=False):
        self.finish()
        return pl.DataFrame(
            {
                "game_id": [self.game_id],
                "season": season_of(self.game_id),
                "home_team_id": HOME,
                "away_team_id": AWAY,
                "home_points": self.score[HOME] if official else None,
                "away_points": self.score[AWAY] if official else None,
            },
            schema_overrides={"home_points": pl.Int16, "away_points": pl.Int16},
        )

    def box_score(self, seconds, source="game_log", **columns):
        """Official lines with these seconds; other players of the first fives play throughout."""
        self.finish()
        length = sum(map(length_of, range(1, self.now + 1)))
        lines = [
            {
                "game_id": self.game_id,
                "source": source,
                "player_id": player,
                "team_id": team_of(player),
                "seconds": played,
                **{name: values.get(player) for name, values in columns.items()},
            }
            for player, played in (dict.fromkeys(HOME_FIVE + AWAY_FIVE, length) | seconds).items()
        ]
        return pl.DataFrame(lines, BOX_SCORES)

    def derive(self, source, box=None, starters=(), events=None):
        """`starters` are (period, five players) pairs; a box score brings the official score."""
        corrections = [
            (self.game_id, period, team_of(five[0]), player)
            for period, five in starters
            for player in five
        ]
        return derive(
            self.listing(official=box is not None),
            self.events(source) if events is None else events,
            BOX_SCORES.to_frame() if box is None else box,
            pl.DataFrame(corrections, STARTERS, orient="row"),
        )


def read(table):
    return read_v2(table) if "GAME_ID" in table else read_actions(table)


def problem(derived):
    return derived.statuses["problem"].item()


def stints(derived, *columns, period=1):
    assert problem(derived) is None, problem(derived)
    return derived.stints.filter(period=period).select(columns).rows()


def line(derived, player):
    return derived.player_games.row(by_predicate=pl.col("player_id") == player, named=True)


def remarks(derived):
    return derived.mismatches.select("player_id", "stat", "computed", "official").rows()
