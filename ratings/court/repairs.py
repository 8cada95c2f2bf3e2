"""Mend a side's substitutions in a period whose plays contradict them.

Each kind of scorer's slip is tried in turn, and a repair is made only if it alone removes every
contradiction and fits the box score's minutes. Few periods in a season come this way, so this
step works on plain rows.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import polars as pl

from ..sources.events import KIND
from .lineups import Floor
from .plays import MOVE, PLAYERS_A_SIDE, ROW, is_kind, look_up
from .starters import IS_MOVE, SIDE, TURN_SECONDS, sightings

# One slip involves two players at most, and no real side makes this many changes in a period.
MAX_SUSPECTS = 2
MAX_MOVES = 60

ON, OFF = 1, -1


class Move(NamedTuple):
    row: int
    clock: float
    seat: int
    direction: int


class Edit(NamedTuple):
    removed: tuple[Move, ...]
    added: tuple[Move, ...]


@dataclass(frozen=True)
class Record:
    """What is on record about one side in one period."""

    length: float
    moves: list[Move]
    seen: dict[int, list[float]]  # for every seat of the side
    owed: dict[int, tuple[float, float]]  # official seconds left for this period, and tolerance
    stoppages: dict[float, int]  # the last row at each clock reading when changes were allowed

    def turn(self, seat: int, edit: Edit) -> tuple[bool, float] | None:
        """Whether a player began the period, and his seconds; None if his record is impossible."""
        net: Counter[float] = Counter()
        for move in (*self.moves, *edit.added):
            if move.seat == seat and move not in edit.removed:
                net[move.clock] += move.direction
        steps = sorted(((clock, step) for clock, step in net.items() if step), reverse=True)
        seen = [clock for clock in self.seen[seat] if clock not in net]
        began = steps[0][1] < 0 if steps else bool(seen)
        on, since, seconds = int(began), self.length, 0.0
        for clock, step in (*steps, (0.0, 0)):
            if on + step not in (0, 1) or (not on and any(clock <= at <= since for at in seen)):
                return None
            on, since, seconds = on + step, clock, seconds + on * (since - clock)
        return began, seconds

    def find_repair(self) -> Edit | None:
        turns = {seat: self.turn(seat, Edit((), ())) for seat in self.seen}
        suspects = {seat for seat, turn in turns.items() if not self._fits(seat, turn)}
        starters = {seat for seat, turn in turns.items() if turn and turn[0]}
        uneven = self._unevenness(Edit((), ()))
        if not (uneven or None in turns.values() or len(starters) > PLAYERS_A_SIDE):
            return None
        if len(suspects) > MAX_SUSPECTS or len(self.moves) > MAX_MOVES:
            return None

        def mends(edit: Edit) -> bool:
            touched = {move.seat for move in (*edit.removed, *edit.added)}
            if not suspects <= touched or self._unevenness(edit):
                return False
            after = {seat: self.turn(seat, edit) for seat in touched}
            began = len(starters - touched) + sum(turn[0] for turn in after.values() if turn)
            return began == PLAYERS_A_SIDE and all(self._fits(*item) for item in after.items())

        readings: list[Edit] = []
        for edits in (self._never_happened, self._wrong_player, self._never_logged):
            readings += filter(mends, edits())
            if _are_copies(readings):
                return readings[-1]
            # Readings that all fit the official minutes differ little, so the simplest will do.
            if len(readings) > 1 or (readings and self.owed):
                break
        return readings[0] if len(readings) == 1 else None

    def _fits(self, seat: int, turn: tuple[bool, float] | None) -> bool:
        if turn is None or seat not in self.owed:
            return turn is not None
        seconds, tolerance = self.owed[seat]
        return abs(turn[1] - seconds) <= tolerance

    def _unevenness(self, edit: Edit) -> dict[float, int]:
        """The clock readings at which more players come on than go off, or fewer."""
        net: Counter[float] = Counter()
        for move in (*self.moves, *edit.added):
            net[move.clock] += move.direction * (move not in edit.removed)
        return {clock: surplus for clock, surplus in net.items() if surplus}

    def _never_happened(self) -> Iterator[Edit]:
        for move in self.moves:
            yield Edit((move,), ())
        for off, on in product(self.moves, self.moves):
            if off.clock == on.clock and (off.direction, on.direction) == (OFF, ON):
                yield Edit((off, on), ())

    def _wrong_player(self) -> Iterator[Edit]:
        for move, seat in product(self.moves, self.seen):
            if seat != move.seat:
                yield Edit((move,), (move._replace(seat=seat),))

    def _never_logged(self) -> Iterator[Edit]:
        for (clock, surplus), seat in product(self._unevenness(Edit((), ())).items(), self.seen):
            yield Edit((), (Move(self.stoppages[clock], clock, seat, OFF if surplus > 0 else ON),))
        for (clock, row), off, on in product(self.stoppages.items(), self.seen, self.seen):
            if off != on:
                yield Edit((), (Move(row, clock, off, OFF), Move(row, clock, on, ON)))


def _are_copies(edits: list[Edit]) -> bool:
    """Whether the edits only remove one or another copy of the same substitution."""
    removals = {tuple((move.seat, move.direction) for move in edit.removed) for edit in edits}
    return len(edits) > 1 and len(removals) == 1 and not any(edit.added for edit in edits)


def repair_substitutions(
    floor: Floor, roster: pl.DataFrame, spans: pl.Series
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The plays with `spans` mended where they can be, and `seat, span` of each player affected."""
    edits = [
        (span, edit)
        for span, record in _records(floor, roster, spans)
        if (edit := record.find_repair())
    ]
    affected = pl.DataFrame(
        [(move.seat, span) for span, edit in edits for move in (*edit.removed, *edit.added)],
        {"seat": pl.UInt32, "span": pl.UInt32},
        orient="row",
    ).unique()
    if not edits:
        return floor.plays, affected
    removed = [move.row for _, edit in edits for move in edit.removed]
    added = [move for _, edit in edits for move in edit.added]
    plays = floor.plays.with_columns(row=ROW)
    rows = plays[pl.Series([move.row for move in added], dtype=pl.UInt32)].select(
        "row",
        "game",
        "period",
        "span",
        "clock",
        "at_start",
        seat=pl.Series([move.seat for move in added], dtype=pl.UInt32),
        kind=pl.Series(
            ["sub_in" if move.direction == ON else "sub_out" for move in added], dtype=KIND
        ),
    )
    kept = plays.filter(~pl.col("row").is_in(removed))
    return pl.concat([kept, rows], how="diagonal").sort("row", maintain_order=True), affected


def _records(floor: Floor, roster: pl.DataFrame, spans: pl.Series) -> Iterator[tuple[int, Record]]:
    wanted = pl.col("span").is_in(spans.implode())
    home = look_up(roster["home"], "seat")
    plays = floor.plays.with_columns(row=ROW).filter(wanted)
    dead_ball = IS_MOVE | is_kind(
        "foul", "technical", "free_throw", "turnover", "violation", "timeout"
    )
    stoppages = (
        plays.filter(~pl.col("at_start"))
        .group_by("span", "clock", maintain_order=True)
        .agg(pl.col("row").max(), dead=dead_ball.any())
        .filter("dead")
        .partition_by("span", as_dict=True)
    )
    moves = (
        plays.filter("moves")
        .select("span", "row", "clock", "seat", direction=MOVE, home=home)
        .partition_by(SIDE, as_dict=True, include_key=False)
    )
    played = floor.turns.select("span", "seat", seconds=TURN_SECONDS)
    seen = sightings(plays).group_by("span", "seat").agg("clock").collect()
    players = (
        floor.spans.filter(wanted)
        .join(roster, on="game")
        .join(played.group_by("seat").agg(total=pl.col("seconds").sum()), on="seat", how="left")
        .join(played, on=["span", "seat"], how="left")
        .join(seen, on=["span", "seat"], how="left")
        .with_columns(pl.col("total", "seconds").fill_null(0), pl.col("clock").fill_null([]))
        .with_columns(owed=pl.col("official_seconds") - pl.col("total") + pl.col("seconds"))
        .sort("span", "seat")
    )
    for (span, side), team in players.partition_by(SIDE, as_dict=True).items():
        owed = team.select("seat", "owed", "tolerance").drop_nulls().rows()
        breaks = stoppages.get((span,))
        yield (
            span,
            Record(
                length=team["length"][0],
                moves=[Move(*row) for row in moves.get((span, side), pl.DataFrame()).rows()],
                seen=dict(team.select("seat", "clock").rows()),
                owed={seat: (seconds, tolerance) for seat, seconds, tolerance in owed},
                stoppages={} if breaks is None else dict(breaks.select("clock", "row").rows()),
            ),
        )
