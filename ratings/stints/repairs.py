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
from .frames import (
    Roster,
)
from .lineups import Lineups
from .plays import MOVE, PLAYERS_A_SIDE, ROW, is_kind, look_up
from .starters import IS_MOVE, SECONDS_PLAYED, SIDE, appearances

# One slip involves two players at most, and no real side makes this many changes in a period.
MAX_SUSPECTS = 2
MAX_MOVES = 60

ON, OFF = 1, -1


class Move(NamedTuple):
    row: int
    clock: float
    slot: int
    direction: int


class Edit(NamedTuple):
    removed: tuple[Move, ...]
    added: tuple[Move, ...]


@dataclass(frozen=True)
class TeamPeriod:
    """What is on record about one side in one period."""

    length: float
    moves: list[Move]
    seen: dict[int, list[float]]  # for every seat of the side
    unassigned: dict[
        int, tuple[float, float]
    ]  # official seconds left for this period, and tolerance
    stoppages: dict[float, int]  # the last row at each clock reading when changes were allowed

    def time_played(self, slot: int, edit: Edit) -> tuple[bool, float] | None:
        """Whether a player began the period, and his seconds; None if his record is impossible."""
        net: Counter[float] = Counter()
        for move in (*self.moves, *edit.added):
            if move.slot == slot and move not in edit.removed:
                net[move.clock] += move.direction
        steps = sorted(((clock, step) for clock, step in net.items() if step), reverse=True)
        seen = [clock for clock in self.seen[slot] if clock not in net]
        began = steps[0][1] < 0 if steps else bool(seen)
        on, since, seconds = int(began), self.length, 0.0
        for clock, step in (*steps, (0.0, 0)):
            if on + step not in (0, 1) or (not on and any(clock <= at <= since for at in seen)):
                return None
            on, since, seconds = on + step, clock, seconds + on * (since - clock)
        return began, seconds

    def find_repair(self) -> Edit | None:
        times = {slot: self.time_played(slot, Edit((), ())) for slot in self.seen}
        suspects = {slot for slot, time in times.items() if not self._fits(slot, time)}
        starters = {slot for slot, time in times.items() if time and time[0]}
        uneven = self._unevenness(Edit((), ()))
        if not (uneven or None in times.values() or len(starters) > PLAYERS_A_SIDE):
            return None
        if len(suspects) > MAX_SUSPECTS or len(self.moves) > MAX_MOVES:
            return None

        def mends(edit: Edit) -> bool:
            touched = {move.slot for move in (*edit.removed, *edit.added)}
            if not suspects <= touched or self._unevenness(edit):
                return False
            after = {slot: self.time_played(slot, edit) for slot in touched}
            began = len(starters - touched) + sum(time[0] for time in after.values() if time)
            return began == PLAYERS_A_SIDE and all(self._fits(*item) for item in after.items())

        readings: list[Edit] = []
        for edits in (self._never_happened, self._wrong_player, self._never_logged):
            readings += filter(mends, edits())
            if _are_copies(readings):
                return readings[-1]
            # Readings that all fit the official minutes differ little, so the simplest will do.
            if len(readings) > 1 or (readings and self.unassigned):
                break
        return readings[0] if len(readings) == 1 else None

    def _fits(self, slot: int, time: tuple[bool, float] | None) -> bool:
        if time is None or slot not in self.unassigned:
            return time is not None
        seconds, tolerance = self.unassigned[slot]
        return abs(time[1] - seconds) <= tolerance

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
        for move, slot in product(self.moves, self.seen):
            if slot != move.slot:
                yield Edit((move,), (move._replace(slot=slot),))

    def _never_logged(self) -> Iterator[Edit]:
        for (clock, surplus), slot in product(self._unevenness(Edit((), ())).items(), self.seen):
            yield Edit((), (Move(self.stoppages[clock], clock, slot, OFF if surplus > 0 else ON),))
        for (clock, row), off, on in product(self.stoppages.items(), self.seen, self.seen):
            if off != on:
                yield Edit((), (Move(row, clock, off, OFF), Move(row, clock, on, ON)))


def _are_copies(edits: list[Edit]) -> bool:
    """Whether the edits only remove one or another copy of the same substitution."""
    removals = {tuple((move.slot, move.direction) for move in edit.removed) for edit in edits}
    return len(edits) > 1 and len(removals) == 1 and not any(edit.added for edit in edits)


def repair_substitutions(
    lineups: Lineups, roster: Roster, periods: pl.Series
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The plays with `periods` repaired where possible, and the `slot, period_id` affected."""
    edits = [
        (period_id, edit)
        for period_id, team_period in _team_periods(lineups, roster, periods)
        if (edit := team_period.find_repair())
    ]
    affected = pl.DataFrame(
        [
            (move.slot, period_id)
            for period_id, edit in edits
            for move in (*edit.removed, *edit.added)
        ],
        {"slot": pl.UInt32, "period_id": pl.UInt32},
        orient="row",
    ).unique()
    if not edits:
        return lineups.plays, affected
    removed = [move.row for _, edit in edits for move in edit.removed]
    added = [move for _, edit in edits for move in edit.added]
    plays = lineups.plays.with_columns(row=ROW)
    rows = plays[pl.Series([move.row for move in added], dtype=pl.UInt32)].select(
        "row",
        "game",
        "period",
        "period_id",
        "clock",
        "at_start",
        slot=pl.Series([move.slot for move in added], dtype=pl.UInt32),
        kind=pl.Series(
            ["sub_in" if move.direction == ON else "sub_out" for move in added], dtype=KIND
        ),
    )
    kept = plays.filter(~pl.col("row").is_in(removed))
    return pl.concat([kept, rows], how="diagonal").sort("row", maintain_order=True), affected


def _team_periods(
    lineups: Lineups, roster: Roster, periods: pl.Series
) -> Iterator[tuple[int, TeamPeriod]]:
    wanted = pl.col("period_id").is_in(periods.implode())
    home = look_up(roster["home"], "slot")
    plays = lineups.plays.with_columns(row=ROW).filter(wanted)
    dead_ball = IS_MOVE | is_kind(
        "foul", "technical", "free_throw", "turnover", "violation", "timeout"
    )
    stoppages = (
        plays.filter(~pl.col("at_start"))
        .group_by("period_id", "clock", maintain_order=True)
        .agg(pl.col("row").max(), dead=dead_ball.any())
        .filter("dead")
        .partition_by("period_id", as_dict=True)
    )
    moves = (
        plays.filter("moves")
        .select("period_id", "row", "clock", "slot", direction=MOVE, home=home)
        .partition_by(SIDE, as_dict=True, include_key=False)
    )
    played = lineups.player_periods.select("period_id", "slot", seconds=SECONDS_PLAYED)
    seen = appearances(plays).group_by("period_id", "slot").agg("clock").collect()
    players = (
        lineups.periods.filter(wanted)
        .join(roster, on="game")
        .join(played.group_by("slot").agg(total=pl.col("seconds").sum()), on="slot", how="left")
        .join(played, on=["period_id", "slot"], how="left")
        .join(seen, on=["period_id", "slot"], how="left")
        .with_columns(pl.col("total", "seconds").fill_null(0), pl.col("clock").fill_null([]))
        .with_columns(unassigned=pl.col("official_seconds") - pl.col("total") + pl.col("seconds"))
        .sort("period_id", "slot")
    )
    for (period_id, side), team in players.partition_by(SIDE, as_dict=True).items():
        unassigned = team.select("slot", "unassigned", "tolerance").drop_nulls().rows()
        breaks = stoppages.get((period_id,))
        yield (
            period_id,
            TeamPeriod(
                length=team["length"][0],
                moves=[Move(*row) for row in moves.get((period_id, side), pl.DataFrame()).rows()],
                seen=dict(team.select("slot", "clock").rows()),
                unassigned={slot: (seconds, tolerance) for slot, seconds, tolerance in unassigned},
                stoppages={} if breaks is None else dict(breaks.select("clock", "row").rows()),
            ),
        )
