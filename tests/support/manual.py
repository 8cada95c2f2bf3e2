"""The manual's examples: a page's code blocks, and one call of each macro."""

import re
import shlex
from pathlib import Path

from .homes import ratings

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


COOKBOOK = blocks(DOCS / "cookbook.md", "sql")


def follow_page(page, home):
    """Run a page's blocks in the working directory; give its variables and its output."""
    Path("ratings-home").symlink_to(home)
    variables, printed = {}, {}
    for language, block in blocks(page, "(python|sh|csv)"):
        if language == "python":
            exec(block, variables)
        elif language == "csv":
            Path("stints.csv").write_text(block, encoding="utf-8")
        else:
            for line in block.splitlines():
                printed[line] = ratings(home, *shlex.split(line)[1:]).out
    return variables, printed


def macro_calls(one, another):
    return [
        "FROM leaderboard_on('2025-04-06')",
        f"FROM player_history({one})",
        f"FROM compare({one}, {another})",
        f"FROM with_without({one}, {another})",
        "FROM movers(7)",
    ]
