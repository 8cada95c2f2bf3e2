"""What becomes of real games when a fault is planted in each: the figures in docs/validation.md.

python -m benchmarks.faults [DATA] [--seasons 2023-24 ...]

A game is `right` if every player's seconds are within 10 of those found without the fault.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import polars as pl

from ratings.sources.formats.starters import STARTERS
from ratings.stints.derive import derive
from ratings.warehouse.frames import read

from .accuracy import PLAYER, imported, markdown

# Each fault goes into this many games a season; overtime faults into every overtime game.
GAMES = 100
OVERTIME_REPEATS = 8
CLOSE_SECONDS = 10
NAMED = ("player_id", "other_player_id", "third_player_id")
KIND = pl.col("kind")

Fault = Callable[[pl.DataFrame, int], pl.DataFrame]


def one_a_game(rows: pl.DataFrame, seed: int) -> pl.DataFrame:
    shuffled = rows.sample(fraction=1, shuffle=True, seed=seed)
    return shuffled.unique("game_id", keep="first", maintain_order=True)


def substitution(events: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Both rows of one substitution in each game."""
    chosen = one_a_game(events.filter(KIND == "sub_in"), seed)
    return events.join(chosen, on=["game_id", "number"], how="semi")


def on_bench(events: pl.DataFrame, rows: pl.DataFrame, seed: int) -> pl.DataFrame:
    """For each of `rows`, a teammate whom that period never mentions."""
    team = events.filter(KIND == "sub_in").select("game_id", "team_id", spare="player_id")
    named = pl.concat(events.select("game_id", "period", spare=column) for column in NAMED)
    spares = rows.join(team, on=["game_id", "team_id"], maintain_order="left_right")
    return one_a_game(spares.join(named, on=named.columns, how="anti", maintain_order="left"), seed)


def unchanged(events: pl.DataFrame, seed: int) -> pl.DataFrame:
    return events


def logged_twice(events: pl.DataFrame, seed: int) -> pl.DataFrame:
    later = (pl.col("clock") - 15).clip(0)
    return pl.concat([events, substitution(events, seed).with_columns(clock=later)])


def never_happened(events: pl.DataFrame, seed: int) -> pl.DataFrame:
    fouls = on_bench(events, events.filter(KIND == "foul"), seed).with_columns(other_player_id=None)
    leaves = fouls.with_columns(kind=pl.lit("sub_out"))
    enters = fouls.with_columns(kind=pl.lit("sub_in"), player_id="spare")
    return pl.concat([events, leaves, enters], how="diagonal_relaxed").drop("spare")


def wrong_player_leaves(events: pl.DataFrame, seed: int) -> pl.DataFrame:
    wrong = on_bench(events, events.filter(KIND == "sub_out"), seed)
    return events.update(wrong.select("game_id", "event", player_id="spare"), ["game_id", "event"])


def half_missing(events: pl.DataFrame, seed: int) -> pl.DataFrame:
    lost = substitution(events, seed).filter(KIND == "sub_in")
    return events.join(lost, on=["game_id", "event"], how="anti")


def never_logged(events: pl.DataFrame, seed: int) -> pl.DataFrame:
    return events.join(substitution(events, seed), on=["game_id", "event"], how="anti")


def silent_overtime(events: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Give all the plays of a player who played a whole overtime to a teammate who also did."""
    turn = ["game_id", "period", "player_id"]
    stayed = (
        events.filter(pl.col("period") == 5, KIND.is_in(["rebound", "foul", "two_pointer"]))
        .join(
            events.filter(KIND.is_in(["sub_in", "sub_out"])),
            on=turn,
            how="anti",
            maintain_order="left",
        )
        .select(*turn, "team_id")
        .unique(maintain_order=True)
    )
    pairs = stayed.join(stayed, on=["game_id", "period", "team_id"], maintain_order="left_right")
    pairs = pairs.rename({"player_id": "silent", "player_id_right": "heir"}).drop("team_id")
    chosen = one_a_game(pairs.filter(pl.col("silent") != pl.col("heir")), seed)
    return (
        events.join(chosen, on="game_id", how="semi")
        .join(chosen, on=["game_id", "period"], how="left")
        .with_columns(
            pl.when(pl.col(name) == pl.col("silent")).then("heir").otherwise(name).alias(name)
            for name in NAMED
        )
        .drop("silent", "heir")
    )


FAULTS: dict[str, Fault] = {
    "none": unchanged,
    "overtime starter never mentioned": silent_overtime,
    "substitution logged twice": logged_twice,
    "substitution that never happened": never_happened,
    "wrong player leaves": wrong_player_leaves,
    "entrant's row missing": half_missing,
    "substitution missing": never_logged,
}


def outcomes(folder: Path) -> pl.DataFrame:
    with imported(folder) as con:
        games = read(con, "FROM games WHERE status = 'ok' AND season_type = 'regular' ORDER BY 1")
        events = read(con, "SELECT * EXCLUDE description FROM events ORDER BY game_id, event")
        box, truth = read(con, "FROM box_scores"), read(con, "FROM player_games")
    games = games.select("game_id", "season", "^(home|away)_.*$")
    events = events.join(games, on="game_id", how="semi", maintain_order="left")
    few = events.join(games.head(GAMES), on="game_id", how="semi", maintain_order="left")
    results = []
    for name, fault in FAULTS.items():
        for seed in range(OVERTIME_REPEATS if fault is silent_overtime else 1):
            spoiled = fault(events if fault in (unchanged, silent_overtime) else few, seed)
            chosen = games.join(spoiled, on="game_id", how="semi")
            for label, official in (("game logs", box), ("none", box.clear())):
                derived = derive(chosen, spoiled, official, STARTERS.to_frame())
                wrong = truth.join(derived.player_games, on=PLAYER, how="left").filter(
                    (pl.col("seconds") - pl.col("seconds_right").fill_null(0)).abs() > CLOSE_SECONDS
                )
                ok, astray = (
                    pl.col("status") == "ok",
                    pl.col("game_id").is_in(wrong["game_id"].implode()),
                )
                results.append(
                    derived.statuses.select(
                        fault=pl.lit(name),
                        box_score=pl.lit(label),
                        right=(ok & ~astray).sum(),
                        quarantined=(~ok).sum(),
                        wrong=(ok & astray).sum(),
                    )
                )
    return pl.concat(results)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default="../shared/data")
    parser.add_argument("--seasons", nargs="+")
    arguments = parser.parse_args()
    folders = sorted((arguments.data / "seasons").iterdir())
    wanted = [path for path in folders if path.name in (arguments.seasons or [path.name])]
    table = pl.concat(map(outcomes, wanted))
    print(markdown(table.group_by("fault", "box_score", maintain_order=True).sum()))
