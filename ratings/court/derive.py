"""From canonical events to stints, player lines and a verdict on each game."""

import polars as pl

from ..sources.batch import conform
from .lineups import Floor, follow_lineups
from .order import in_order
from .player_lines import count_plays, time_on_court
from .plays import look_up, read_plays, team_of, with_sides
from .possessions import find_possessions, mark_rebounds
from .reconcile import (
    find_mismatches,
    lineup_problems,
    minutes_problems,
    read_official,
    roster_problems,
)
from .repairs import repair_substitutions
from .roster import build_roster, take_seats
from .screening import screen
from .stints import build_stints
from .tables import MISMATCHES, PLAYER_GAMES, STINTS, VERDICTS, Derived

SOUND = pl.col("problem").is_null()


def derive(
    games: pl.DataFrame, events: pl.DataFrame, box_scores: pl.DataFrame, starters: pl.DataFrame
) -> Derived:
    """Work out each game by itself, whatever the others hold. docs/stints.md gives the rules.

    `games` has `game_id, season, home_team_id, away_team_id` and the official `home_points` and
    `away_points`, which may be null. `box_scores` has one source a game, or none. `starters` holds
    users' corrections: `game_id, period, team_id, player_id`.
    """
    games = games.sort("game_id").with_row_index("game")
    plays = read_plays(events, games)
    games = screen(games, plays)

    # Games whose points are in doubt go no further.
    screened = look_up(games["problem"].is_null(), "game")
    official = read_official(box_scores, games).filter(screened)
    corrections = with_sides(starters, games).filter(screened, pl.col("player_id") > 0)
    plays = plays.drop("team_id", "home_score", "away_score").filter(
        screened, pl.col("period") <= look_up(games["last_period"], "game")
    )
    roster = build_roster(plays, official, corrections)
    plays = mark_rebounds(in_order(take_seats(plays, roster), games))

    floor, problems, remarks = _settle_lineups(games, plays, roster, corrections)
    games = games.update(problems.unique("game", keep="first"), on="game")
    trusted = look_up(games["problem"].is_null(), "game")
    segments = floor.segments.with_columns(trusted=trusted)
    stints = build_stints(floor.plays, segments, find_possessions(floor.plays, segments), roster)

    on_court = time_on_court(stints, roster.filter(trusted))
    lines = count_plays(plays, roster).join(on_court, on="seat", how="left", maintain_order="left")
    mismatches = (
        pl.concat([find_mismatches(lines, official), remarks.filter(trusted)], how="diagonal")
        .sort("seat", "stat", "computed")
        .with_columns(**{name: look_up(roster[name], "seat") for name in ("game", "player_id")})
    )
    status = pl.when(SOUND).then(pl.lit("ok")).otherwise(pl.lit("quarantined"))
    game_id = look_up(games["game_id"], "game")
    return Derived(
        conform(games.with_columns(status=status), VERDICTS),
        conform(stints.with_columns(game_id=game_id), STINTS),
        conform(lines.with_columns(game_id=game_id, team_id=team_of(games)), PLAYER_GAMES),
        conform(mismatches.with_columns(game_id=game_id), MISMATCHES),
    )


def _settle_lineups(
    games: pl.DataFrame, plays: pl.DataFrame, roster: pl.DataFrame, corrections: pl.DataFrame
) -> tuple[Floor, pl.DataFrame, pl.DataFrame]:
    """The lineups after any repairs, the problems that remain, and remarks for `mismatches`."""
    floor = follow_lineups(plays, roster, corrections)
    faults = lineup_problems(games, roster, floor)
    remarks = {}
    if not faults.is_empty():
        plays, repaired = repair_substitutions(floor, roster, faults["span"])
        if not repaired.is_empty():
            remarks["substitution_repaired"] = repaired
            floor = follow_lineups(plays, roster, corrections)
            faults = lineup_problems(games, roster, floor)
    remarks["starter_assumed"] = floor.turns.filter("assumed").select("seat", "span")
    remarks["play_from_bench"] = floor.absences.select("seat", "span")
    problems = [
        roster_problems(games, roster, corrections),
        faults.select("game", "problem"),
        minutes_problems(roster, floor),
    ]
    noted = pl.concat(rows.with_columns(stat=pl.lit(stat)) for stat, rows in remarks.items())
    return (
        floor,
        pl.concat(problems),
        noted.select(
            "seat",
            "stat",
            game=look_up(roster["game"], "seat"),
            computed=look_up(floor.spans["period"], "span").cast(pl.Float64),
        ),
    )
