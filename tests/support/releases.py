"""A copy of the package to edit, as a later release would, and its `ratings` command."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


class Release:
    def __init__(self, folder):
        self.package = folder / "ratings"
        for part in ("ratings", "ratings/jobs", "ratings/sql", "ratings/templates"):
            shutil.copytree(ROOT / Path(part).name, folder / part)

    def edit(self, name, old, new):
        text = (self.package / name).read_text(encoding="utf-8")
        assert old in text
        (self.package / name).write_text(text.replace(old, new, 1), encoding="utf-8")

    def __call__(self, home, *arguments):
        """What the command said on standard error."""
        done = subprocess.run(
            [sys.executable, "-P", "-m", "ratings.jobs", "--home", home, *map(str, arguments)],
            env=os.environ | {"PYTHONPATH": str(self.package.parent)},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stderr
