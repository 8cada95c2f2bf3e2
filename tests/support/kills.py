"""Killing jobs at random moments while a reader keeps opening what is published."""

import random
import shutil
import subprocess
import threading
import time

import duckdb

from ratings.demo_league.season import Season

from .homes import COMMAND, query, ratings, write_files

SEASON = Season(teams=4, games=6)
STORED = ("snapshots", "rating_history", "shooting_history", "rating_draws", "rolling_attempts")


class Trials:
    """Each trial takes a home with one published night through an import and a run."""

    def __init__(self, folder):
        self.start, self.home = folder / "start", folder / "home"
        self.faults, self.reads = [], 0
        ratings(self.start, "import", write_files(folder / "old", SEASON.documents(SEASON.days[3])))
        ratings(self.start, "run", "--offline")
        self.steps = [
            ["import", write_files(folder / "new", SEASON.documents())],
            ["run", "--offline"],
        ]
        self._reset()
        self.whole = [self._board()]
        self.seconds = [self._killed(step, after=600)[1] for step in self.steps]
        self.whole.append(self._board())
        self.expected = self._stored()

    def run(self, kills, seed):
        rng, done = random.Random(seed), 0
        while done < kills:
            self._reset()
            stop = threading.Event()
            reader = threading.Thread(target=self._read_until, args=[stop])
            reader.start()
            try:
                for step, seconds in zip(self.steps, self.seconds, strict=True):
                    # The first part of a job only imports libraries.
                    done += self._killed(step, after=rng.uniform(0.25, 1.1) * seconds)[0]
                    ratings(self.home, *step)
            finally:
                stop.set()
                reader.join()
            if self._stored() != self.expected or self._board() != self.whole[1]:
                self.faults.append(f"the results differ after kill {done}")
            if (self.home / "edited").exists():
                self.faults.append(f"a job's own write was taken for a user's after kill {done}")

    def _killed(self, step, after):
        began = time.monotonic()
        with subprocess.Popen(
            [*COMMAND, "--home", self.home, *step], stderr=subprocess.PIPE
        ) as job:
            try:
                assert job.wait(after) == 0, job.stderr.read()
            except subprocess.TimeoutExpired:
                job.kill()
        return job.returncode != 0, time.monotonic() - began

    def _reset(self):
        shutil.rmtree(self.home, ignore_errors=True)
        shutil.copytree(self.start, self.home, symlinks=True)

    def _stored(self):
        return [
            query(self.home, f"SELECT COLUMNS(lambda c: c <> 'created_at') FROM {t} ORDER BY ALL")
            for t in STORED
        ]

    def _board(self):
        return (self.home / "site" / "leaderboard.md").read_text(encoding="utf-8")

    def _read_until(self, stop):
        while not stop.wait(0.03):
            try:
                with duckdb.connect(self.home / "ratings.duckdb", read_only=True) as con:
                    [(rated, drawn)] = con.execute(
                        "SELECT count(*), count(rating_draws.net) FROM leaderboard "
                        "LEFT JOIN rating_draws USING (snapshot_id, model, player_id)"
                    ).fetchall()
                assert rated == drawn > 0
                assert self._board() in self.whole
                assert (
                    (self.home / "site" / "index.html").read_bytes().rstrip().endswith(b"</html>")
                )
                self.reads += 1
            except Exception as error:
                self.faults.append(repr(error))
