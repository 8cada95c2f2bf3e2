"""How well imported games agree with the official record: the tables in docs/validation.md.

python -m benchmarks.accuracy [DATA] [--seasons 2023-24 ...]
"""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from ratings.history import SHOTS
from ratings.library import IN_MEMORY
from ratings.models.plus_minus import rapm
from ratings.models.plus_minus.tuning import DEFAULT_PENALTY
from ratings.sources.files import read_paths
from ratings.warehouse.connection import Connection, connect, transaction
from ratings.warehouse.frames import read
from ratings.warehouse.history import read_history
from ratings.warehouse.load import load
from ratings.warehouse.rebuild import rebuild

BOTH_FORMATS = "2021-22"
ROTATION_SECONDS = 10
PLAYER = ["game_id", "player_id"]
COUNTS = [
    "assists",
    "offensive_rebounds",
    "defensive_rebounds",
    "steals",
    "blocks",
    "turnovers",
    "fouls",
    "fouls_drawn",
    "rim_attempts",
    "offensive_possessions",
]


@contextmanager
def imported(*paths: Path) -> Iterator[Connection]:
    with connect(IN_MEMORY) as con:
        with transaction(con):
            for batch in read_paths(paths):
                load(con, batch)
        rebuild(con)
        yield con


def team_games(con: Connection) -> pl.DataFrame:
    """Each side of each game, with its official margin and what its stints add up to."""
    games, stints = read(con, "FROM games"), read(con, "FROM stints")
    totals = stints.group_by("game_id").agg(pl.col("^(home|away)_(points|possessions)$").sum())
    joined = games.join(totals, on="game_id", how="left", suffix="_in_stints")
    return pl.concat(
        joined.select(
            "game_id",
            "status",
            team_id=f"{side}_team_id",
            points=f"{side}_points",
            margin=pl.col(f"{side}_points") - pl.col(f"{other}_points"),
            points_in_stints=f"{side}_points_in_stints",
            possessions=f"{side}_possessions",
        )
        for side, other in (("home", "away"), ("away", "home"))
    )


def measure(con: Connection, reference: Path) -> dict[str, float | None]:
    """One row of the table. A player of a quarantined game counts as a miss."""
    teams, lines = team_games(con), read(con, "FROM player_games")
    ok = teams.filter(status="ok")
    box = read(con, "FROM box_scores").join(teams, on=["game_id", "team_id"])
    adds_up = pl.col("plus_minus").sum() == 5 * pl.col("margin")
    box = (
        box.with_columns(consistent=adds_up.over("game_id", "team_id"))
        .with_columns(pl.col("consistent").all().over("game_id"))
        .join(lines, on=PLAYER, how="left", suffix="_ours")
        .with_columns(apart=(pl.col("plus_minus") - pl.col("plus_minus_ours")).abs())
        .with_columns(equal=pl.col("apart").eq_missing(0))
    )
    consistent = box.filter("consistent")
    missed = consistent.filter(~pl.col("equal"))
    shots_differ = pl.any_horizontal(pl.col(n).ne_missing(pl.col(f"{n}_ours")) for n in SHOTS)
    return {
        "games": teams.height // 2,
        "ok": 100 * ok.height / teams.height,
        "points outside stints": ok.select(
            (pl.col("points") - pl.col("points_in_stints").fill_null(0)).abs().sum()
        ).item(),
        "plus-minus equal": _percent(box["equal"]),
        "inconsistent games": box.filter(~pl.col("consistent"))["game_id"].n_unique(),
        "equal in the rest": _percent(consistent["equal"]),
        "misses": missed.height,
        "misses over 3": (missed["apart"].fill_null(99) > 3).sum(),
        "games with other shots": box.filter(shots_differ)["game_id"].n_unique(),
        **_rotations(teams, lines, reference),
        **_possessions(teams, reference),
    }


def _percent(hits: pl.Series) -> float | None:
    return 100 * hits.sum() / hits.len() if hits.len() else None


def _rotations(teams: pl.DataFrame, lines: pl.DataFrame, reference: Path) -> dict:
    spells = pl.read_csv(reference / "rotations_playoffs_2022-2024.csv")
    official = (
        spells.group_by(
            game_id=pl.col("GAME_ID").cast(pl.String).str.zfill(10),
            player_id=pl.col("PERSON_ID").cast(pl.Int32),
        )
        .agg(official=(pl.col("OUT_TIME_REAL") - pl.col("IN_TIME_REAL")).sum() / 10)
        .join(teams, on="game_id", how="semi")
        .join(lines, on=PLAYER, how="left")
    )
    close = (official["official"] - official["seconds"]).abs() <= ROTATION_SECONDS
    return {"playoff seconds within 10": _percent(close.fill_null(False))}


def _possessions(teams: pl.DataFrame, reference: Path) -> dict:
    types = {"game_id": pl.String, "team_id": pl.Int32}
    counts = pl.read_csv(reference / "possessions_2024-25.csv", schema_overrides=types)
    both = counts.join(teams, on=["game_id", "team_id"], suffix="_ours")
    difference = both["possessions_ours"] - both["possessions"]
    return {
        "possessions within 1": _percent((difference.abs() <= 1).fill_null(False)),
        "mean difference": difference.mean(),
    }


def compare_formats(v2: Connection, live: Connection) -> dict[str, float]:
    """The correlation of net RAPM, and the ratio of each count's totals, liveData to V2."""
    histories = [read_history(con).regular_season(BOTH_FORMATS) for con in (v2, live)]
    first, second = (rapm.rate(h, DEFAULT_PENALTY, draws=40, seed=0).table for h in histories)
    nets = first.join(second, on="player_id")
    totals = [history.player_games.select(COUNTS).sum() for history in histories]
    return {
        "net RAPM correlation": nets.select(pl.corr("net", "net_right")).item(),
        **{f"{name} ratio": totals[1][name].item() / totals[0][name].item() for name in COUNTS},
    }


def official_disagreements(logs: Connection, live: Connection) -> str:
    both = read(logs, "FROM box_scores").join(read(live, "FROM box_scores"), on=PLAYER)
    differ = (both["plus_minus"] != both["plus_minus_right"]).sum()
    return f"Game logs and liveData box scores differ on {differ} of {both.height} plus-minuses."


def markdown(table: pl.DataFrame) -> str:
    def text(value: object) -> str:
        return "" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)

    rows = [table.columns, ["---"] * table.width, *table.rows()]
    return "\n".join("| " + " | ".join(map(text, row)) + " |" for row in rows)


def main(data: Path, seasons: list[str]) -> None:
    rows, notes, reference = [], [], data / "reference"
    for season in seasons:
        folder = data / "seasons" / season
        with imported(folder) as v2:
            rows.append({"season": season, **measure(v2, reference)})
            if season == BOTH_FORMATS:
                actions = data / "live" / "season_2021-22_trimmed.tar.xz"
                with imported(actions, folder / "player_gamelogs.csv.gz") as live:
                    rows.append({"season": f"{season} liveData", **measure(live, reference)})
                    notes += [f"{k}: {v:.5f}" for k, v in compare_formats(v2, live).items()]
            if season == "2024-25":
                with imported(data / "live" / "games") as live:
                    rows.append({"season": "raw liveData", **measure(live, reference)})
                    notes.append(official_disagreements(v2, live))
    print(markdown(pl.DataFrame(rows, infer_schema_length=None)), "", *notes, sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default="../shared/data")
    parser.add_argument("--seasons", nargs="+")
    arguments = parser.parse_args()
    every = sorted(folder.name for folder in (arguments.data / "seasons").iterdir())
    main(arguments.data, arguments.seasons or every)
