"""The site's size, and a night's rendering as the archive grows to 2,000 snapshots.

python -m benchmarks.site HOME, where HOME holds a replayed season.
A night is the best of three, so it leaves out imports and compiling the templates.
"""

import argparse
import gzip
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from ratings.publish.site.render import render_site
from ratings.warehouse.connection import Connection, connect, value

SNAPSHOTS = 2_000
REPEATS = 3
COPIED = (
    *("rating_history", "shooting_history", "projection_history", "snapshot_games"),
    *("source.methods", "source.move_noise"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    home = parser.parse_args().home
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with connect(Path(shutil.copy(home / "ratings.duckdb", folder))) as con:
            usual = measure(con, folder / "usual")
            add_earlier_seasons(con)
            large = measure(con, folder / "large")
    print(f"The larger archive makes a night {large / usual:.2f} times as costly.")


def measure(con: Connection, site: Path) -> float:
    """Print the site's sizes; return the CPU seconds of a night, which reuses the archive."""
    first = cpu_seconds(con, site, None)
    night = min(cpu_seconds(con, Path(f"{site}-{again}"), site) for again in range(REPEATS))
    board = len(gzip.compress((site / "index.html").read_bytes()))
    archived = [page.stat().st_size for page in site.glob("archive/*-v*.html")]
    snapshots = value(con, "SELECT count(*) FROM snapshots")
    print(
        f"{snapshots:,} snapshots: {first:.1f} s from nothing, {night:.2f} s a night; "
        f"leaderboard {board / 1e3:.0f} KB gzipped; "
        f"{sum(archived) / snapshots / 1e3:.0f} KB an archived snapshot"
    )
    return night


def cpu_seconds(con: Connection, site: Path, previous: Path | None) -> float:
    site.mkdir()
    start = time.process_time()
    render_site(con, site, previous, None)
    return time.process_time() - start


def add_earlier_seasons(con: Connection) -> None:
    """Copy the current season's snapshots back a year at a time, until there are enough."""
    con.execute(
        "CREATE TEMP TABLE latest AS FROM snapshots SEMI JOIN current_snapshot USING (season)"
    )
    last_id = value(con, "SELECT max(snapshot_id) FROM snapshots")
    years = 1
    while value(con, "SELECT count(*) FROM snapshots") < SNAPSHOTS:
        years += 1
        moved = f"snapshot_id - {years * last_id} AS snapshot_id"
        start = f"(season[1:4]::INTEGER - {years})"
        con.execute(f"""
            INSERT INTO snapshots SELECT * REPLACE (
                {moved},
                (as_of - INTERVAL {years} YEAR)::DATE AS as_of,
                format('{{}}-{{:02d}}', {start}, ({start} + 1) % 100) AS season
            ) FROM latest
        """)
        for table in COPIED:
            con.execute(
                f"INSERT INTO {table} SELECT * REPLACE ({moved}) "
                f"FROM {table} SEMI JOIN latest USING (snapshot_id) ORDER BY snapshot_id"
            )
    # The copies stand on the dates that have a stored game.
    con.execute(
        "INSERT INTO source.last_games SELECT snapshot_id, game_id "
        "FROM snapshots JOIN games ON game_date = as_of WHERE snapshot_id < 0"
    )
    con.execute("CHECKPOINT")


if __name__ == "__main__":
    main()
