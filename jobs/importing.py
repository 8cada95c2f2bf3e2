"""The import job: load files, all of them or none, and derive their games."""

from collections.abc import Sequence
from pathlib import Path

from ratings.publish.formats import counted
from ratings.sources.files import read_paths
from ratings.warehouse.connection import transaction
from ratings.warehouse.load import load

from .runtime.home import Home
from .runtime.job import Run, job
from .steps.rebuild import rebuild_games


def import_files(home: Home, paths: Sequence[Path]) -> Run:
    with job(home, "import") as run:
        seen: set[str] = set()
        changed: set[str] = set()
        with transaction(run.con):
            for batch in read_paths(paths):
                changed.update(load(run.con, batch))
                seen.update(batch.versions["game_id"])
                for note in batch.notes:
                    run.note(note)
        if seen:
            run.note(f"Read {counted(len(seen), 'game')}; {len(changed):,} new or changed.")
        rebuild_games(run, home)
    return run
