"""The queries in the cookbook, and one call of each view and macro."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
RECIPES = re.findall(r"```sql\n(.*?)```", (DOCS / "cookbook.md").read_text("utf-8"), re.DOTALL)


def macro_calls(one, another):
    return [
        "FROM leaderboard_on('2025-04-06')",
        f"FROM player_history({one})",
        f"FROM compare({one}, {another})",
        f"FROM with_without({one}, {another})",
        "FROM movers(7)",
    ]
