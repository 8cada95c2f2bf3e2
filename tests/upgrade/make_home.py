"""Make the archive that the upgrade test opens: a home as a release left it, and its manual.

    python -m tests.upgrade.make_home PYTHON CHECKOUT tests/upgrade/format1.tar.xz

PYTHON has that release installed, and CHECKOUT is its source. An archive is made once, when its
storage format is released.
"""

import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from ratings.demo_league.season import Season
from tests.support.feed import FeedServer
from tests.support.homes import with_basket_taken_away, write_files
from tests.support.smtp import MailServer

LAST_SEASON = Season("2023-24", teams=4, games=2)
SEASON = Season("2024-25", teams=4, games=7)
LAST_DAY = SEASON.days[9]
READERS = 'recipients = ["ann@example.org", { address = "bo@example.org", teams = ["AMB"] }]\n'
# A league small enough to commit has too few games to be tuned otherwise.
LAUNCH = """
from ratings.jobs import __main__
from ratings.models import penalty
penalty.MIN_GAMES = 8
__main__.main()
"""


def make_home(python, home):
    def ratings(*arguments):
        command = [python, "-P", "-c", LAUNCH, "--home", home, *map(str, arguments)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    with FeedServer() as feed, MailServer() as mail:
        feed.configure(home, f"[model]\ndraws = 200\n{mail.settings}{READERS}")
        ratings("import", write_files(home.parent / "files", LAST_SEASON.documents()))
        ratings("replay", LAST_SEASON.days[-1], LAST_SEASON.days[-1])
        for day in (SEASON.days[1], SEASON.days[8], LAST_DAY):
            feed.put(SEASON.documents(day))
            ratings("run")
        corrected = with_basket_taken_away(SEASON.game_documents(SEASON.fixtures[2]))
        ratings("import", write_files(home.parent / "corrected", corrected))
        ratings("tune")
        ratings("run", "--offline")
        ratings("evaluate", "--part", "preseason")
        ratings("email")
    # For the archive's size: no later job reads these.
    site = (home / "site").resolve()
    older = [version for version in site.parent.iterdir() if version != site]
    for folder in (*older, home / ".replaced", site / "downloads", site / "draws"):
        shutil.rmtree(folder)


def anonymous(member):
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    is_local = member.name.endswith(("lock-holder", "ratings.log"))  # they name this machine
    return None if is_local else member


if __name__ == "__main__":
    python, checkout, target = sys.argv[1:]
    with TemporaryDirectory() as name, tarfile.open(target, "w:xz", preset=9) as archive:
        folder = Path(name)
        make_home(python, folder / "home")
        shutil.copytree(Path(checkout, "docs"), folder / "docs", ignore=lambda *_: ["demo.png"])
        shutil.copytree(Path(checkout, "sql", "migrations"), folder / "migrations")
        for part in ("home", "docs", "migrations"):
            archive.add(folder / part, part, filter=anonymous)
