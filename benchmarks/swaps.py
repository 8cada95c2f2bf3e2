"""Publish two databases in turn, as fast as possible, while readers keep opening the result.

python -m benchmarks.swaps [PUBLICATIONS]
"""

import sys
import time
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from ratings.publish.database import publish_database

READERS = 3
SIZES = (1_000, 300_000)  # rows, so that the two files are laid out differently
PAUSE_SECONDS = 0.03  # real jobs are at least ten times further apart


def read_until(stop, path, results):
    reads, faults = 0, []
    while not stop.is_set():
        try:
            with duckdb.connect(path, read_only=True) as con:
                assert con.execute("SELECT count(n) FROM numbers").fetchall()[0][0] in SIZES
            reads += 1
        except (duckdb.Error, AssertionError) as error:
            faults.append(repr(error))
    results.put((reads, faults))


def main(publications):
    with TemporaryDirectory() as folder:
        sources, target = (
            [Path(folder, f"{n}.duckdb") for n in SIZES],
            Path(folder, "ratings.duckdb"),
        )
        for source, size in zip(sources, SIZES, strict=True):
            with duckdb.connect(source) as con:
                con.execute(f"CREATE TABLE numbers AS SELECT hash(range) AS n FROM range({size})")
        publish_database(sources[0], target)
        processes = get_context("spawn")
        stop, results = processes.Event(), processes.Queue()
        for _ in range(READERS):
            processes.Process(target=read_until, args=(stop, target, results)).start()
        for number in range(publications):
            publish_database(sources[number % 2], target)
            time.sleep(PAUSE_SECONDS)
        stop.set()
        reads, faults = zip(*(results.get() for _ in range(READERS)), strict=True)
    faults = [fault for some in faults for fault in some]
    print(f"{publications:,} publications, {sum(reads):,} reads, {len(faults)} faults")
    print(*faults[:10], sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 1000))
