"""Homes, and the `ratings` command run on them."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest.mock import patch

import duckdb
import pytest

from ratings.jobs.cli.app import main

COMMAND = [sys.executable, "-m", "ratings.jobs"]


@dataclass
class Result:
    code: int
    out: str
    err: str


def ratings(home, *arguments, code=0):
    """Run the command in this process, which saves a second of imports each time."""
    out, err = io.StringIO(), io.StringIO()
    with (
        patch("sys.argv", ["ratings", "--home", str(home), *map(str, arguments)]),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as stopped,
    ):
        main()
    result = Result(stopped.value.code or 0, out.getvalue(), err.getvalue())
    assert result.code == code, result.err
    return result


def query(home, text, *parameters):
    """Rows from the published database, opened as a user would."""
    with duckdb.connect(home / "ratings.duckdb", read_only=True) as con:
        return con.execute(text, parameters).fetchall()


def write_files(folder, documents):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in documents:
        (folder / name).write_bytes(content)
    return folder


def with_basket_taken_away(documents):
    """A game's play-by-play and box score after the league ruled its last three a two."""
    (plays_name, plays), (box_name, box) = ((name, json.loads(data)) for name, data in documents)
    actions = plays["game"]["actions"]
    shot = [a for a in actions if a["actionType"] == "3pt" and a["shotResult"] == "Made"][-1]
    shot["actionType"] = "2pt"
    side = "home" if shot["teamId"] == box["game"]["homeTeam"]["teamId"] else "away"
    for action in actions[actions.index(shot) :]:
        action[f"score{side.title()}"] = str(int(action[f"score{side.title()}"]) - 1)
    team = box["game"][f"{side}Team"]
    team["score"] -= 1
    [line] = [p["statistics"] for p in team["players"] if p["personId"] == shot["personId"]]
    line["points"] -= 1
    for count in ("Made", "Attempted"):
        line[f"threePointers{count}"] -= 1
        line[f"twoPointers{count}"] += 1
    return [(plays_name, json.dumps(plays).encode()), (box_name, json.dumps(box).encode())]
