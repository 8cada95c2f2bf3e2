import json
import os
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from datetime import date
from pathlib import Path

import duckdb
import numpy as np
import pytest

from ratings.models.confidence import interval
from ratings.publish.reference import reference_page
from ratings.warehouse.connection import connect, value
from tests.support.homes import query, ratings
from tests.support.manual import COOKBOOK, DOCS, macro_calls

OLDEST_DUCKDB = Path(sys.prefix, "oldest-duckdb")
ASK_OLDEST = """
import duckdb, json, sys
assert duckdb.__version__.startswith("1.1.")
con = duckdb.connect(sys.argv[1], read_only=True, config={"autoload_known_extensions": False})
json.dump([con.execute(query).fetchall() for query in json.load(sys.stdin)], sys.stdout)
"""


@pytest.fixture(scope="module")
def teammates(demo_home):
    [(players,)] = query(
        demo_home,
        "SELECT players FROM lineups WHERE season = '2024-25' ORDER BY minutes DESC LIMIT 1",
    )
    return players


@pytest.fixture(scope="module")
def sides(demo_home):
    """Each stint of this season from each side, straight from the table."""
    rows = query(
        demo_home,
        "SELECT home_team_id, home_players, home_possessions, stints.home_points, "
        "away_team_id, away_players, away_possessions, stints.away_points, game_date "
        "FROM stints JOIN games USING (game_id) WHERE season = '2024-25'",
    )
    return [
        (us[0], us[1], Counter(own=us[2], scored=us[3], theirs=them[2], allowed=them[3]), row[8])
        for row in rows
        for us, them in ((row[:4], row[4:8]), (row[4:8], row[:4]))
    ]


def net(totals):
    return 100 * (totals["scored"] / totals["own"] - totals["allowed"] / totals["theirs"])


def while_there(sides, *players):
    """A team's stints from the first game to the last for which it had all these players."""
    days = defaultdict(list)
    for team, five, _, day in sides:
        for player in five:
            days[team, player].append(day)
    ends = {key: (min(played), max(played)) for key, played in days.items()}
    return [
        s
        for s in sides
        if all((s[0], p) in ends and ends[s[0], p][0] <= s[3] <= ends[s[0], p][1] for p in players)
    ]


def totals_by(sides, key):
    totals = defaultdict(Counter)
    for team, players, counts, _ in sides:
        totals[key(team, players)].update(counts)
    return totals


def test_lineups_add_up_and_shrink_toward_their_players(demo_home, sides, teammates):
    [(team, raw, prior, estimate, low, high)] = query(
        demo_home,
        "SELECT team_id, raw, from_players, estimate, low, high FROM lineups "
        "WHERE season = '2024-25' AND players = ?",
        teammates,
    )
    assert raw == pytest.approx(net(totals_by(sides, lambda t, p: (t, *p))[team, *teammates]))
    rated = dict(query(demo_home, "SELECT player_id, net FROM leaderboard WHERE model = 'rapm'"))
    assert prior == pytest.approx(sum(rated[player] for player in teammates))
    assert min(raw, prior) < estimate < max(raw, prior) and low < estimate < high


def test_on_off_and_with_without_split_the_teams_stints(demo_home, sides, teammates):
    one, another = teammates[:2]
    for team, on, off in query(
        demo_home,
        "SELECT team_id, on_net, off_net FROM on_off WHERE season = '2024-25' AND player_id = ?",
        one,
    ):
        split = totals_by(while_there(sides, one), lambda t, p: (t, one in p))
        assert (on, off) == pytest.approx((net(split[team, True]), net(split[team, False])))
    split = totals_by(while_there(sides, one, another), lambda t, p: (t, one in p, another in p))
    rows = query(
        demo_home,
        "SELECT team_id, first_on, second_on, net FROM with_without(?, ?) "
        "JOIN teams ON abbreviation = team WHERE season = '2024-25'",
        one,
        another,
    )
    assert len(rows) == 4
    assert [row[3] for row in rows] == pytest.approx([net(split[row[:3]]) for row in rows])


def test_compare_pairs_the_draws(demo_home, teammates):
    draws = dict(query(demo_home, "SELECT player_id, net FROM rating_draws WHERE model = 'rapm'"))
    differences = np.subtract(draws[teammates[0]], draws[teammates[1]])
    [figures] = query(
        demo_home,
        "SELECT low, high, chance_first_better FROM compare(?, ?) WHERE model = 'rapm'",
        *teammates[:2],
    )
    assert len(differences) == 1000
    expected = *interval(differences), np.mean(differences > 0)
    assert figures == pytest.approx(expected, abs=0.004)


def test_changes_agree_between_the_board_the_history_and_movers(demo_home, teammates):
    asked = "WHERE model = 'rapm' AND player_id = ?"
    history = dict(
        query(
            demo_home, "SELECT as_of, net FROM player_history(?) WHERE model = 'rapm'", teammates[0]
        )
    )
    today = max(history)
    [(week,)] = query(demo_home, f"SELECT change_week FROM leaderboard {asked}", teammates[0])
    [(moved, since)] = query(
        demo_home, f"SELECT change, from_date FROM movers(7) {asked}", teammates[0]
    )
    [(then,)] = query(demo_home, f"SELECT net FROM leaderboard_on(?) {asked}", since, teammates[0])
    assert (today - since).days in (7, 8) and then == history[since]
    assert week == moved == pytest.approx(history[today] - then)


def test_comparing_a_retired_player_says_so(demo_home, teammates):
    [(retired,)] = query(
        demo_home, "SELECT min(player_id) FROM players ANTI JOIN leaderboard USING (player_id)"
    )
    with pytest.raises(duckdb.Error, match="has not played in the season being rated"):
        query(demo_home, "FROM compare(?, ?)", teammates[0], retired)


def test_a_date_before_any_snapshot_has_no_board(demo_home):
    assert query(demo_home, "FROM leaderboard_on(?)", date(2000, 1, 1)) == []


@pytest.fixture(scope="module")
def names():
    with connect(Path(":memory:")) as con:
        con.execute("""
            INSERT INTO players (player_id, name) VALUES (1, 'Živko Đurić'), (2, 'T.J. O''Hara'),
                (3, 'Sam Reed'), (4, 'Sam Reed Jr.'), (5, 'Al Twin'), (6, 'Al Twin')
        """)
        yield con


@pytest.mark.parametrize(
    ("asked", "meant"),
    [("zivko duric", 1), ("DURIĆ", 1), ("tj ohara", 2), ("Sam Reed", 3), ("reed jr", 4), ("6", 6)],
)
def test_names_match_without_accents_case_or_punctuation(names, asked, meant):
    assert value(names, "SELECT player_named($asked)", asked=asked) == meant


@pytest.mark.parametrize(
    ("asked", "answer"),
    [
        ("Al Twin", r"matches 2 players.*Al Twin \(5\), Al Twin \(6\)"),
        ("Zivco Durich", r"No player.*Closest: Živko Đurić"),
        ("%", "No player"),
        ("amr", "No player"),
    ],
)
def test_an_unclear_name_lists_candidates(names, asked, answer):
    with pytest.raises(duckdb.Error, match=answer):
        value(names, "SELECT player_named($asked)", asked=asked)


def test_duckdb_1_1_reads_every_relation_and_macro_alike(demo_home, teammates):
    if not OLDEST_DUCKDB.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"DuckDB 1.1 is not in {OLDEST_DUCKDB}; `make test` puts it there if it can")
    relations = query(demo_home, "SELECT table_schema, table_name FROM information_schema.tables")
    sources = [f"FROM {schema}.{name}" for schema, name in relations] + macro_calls(*teammates[:2])
    queries = [f"SELECT count(COLUMNS(*)) FROM ({source})" for source in sources]
    queries.append(f"SELECT low, high {macro_calls(*teammates[:2])[2]}")
    oldest = subprocess.run(
        [sys.executable, "-c", ASK_OLDEST, demo_home / "ratings.duckdb"],
        input=json.dumps(queries),
        env={"PYTHONPATH": str(OLDEST_DUCKDB)},
        capture_output=True,
        text=True,
    )
    assert oldest.returncode == 0, oldest.stderr
    assert json.loads(oldest.stdout) == [list(map(list, query(demo_home, q))) for q in queries]


def test_the_reference_page_is_up_to_date():
    written = (DOCS / "database-reference.md").read_text(encoding="utf-8")
    assert written == reference_page(), "run `make reference`"


def test_every_cookbook_query_answers_on_a_real_season(real_home, tmp_path):
    shutil.copy(real_home / "ratings.duckdb", tmp_path)
    ratings(tmp_path, "run", "--offline", "--as-of", "2025-04-06")
    answers = [query(tmp_path, text) for text in COOKBOOK]
    assert len(answers) == 11 and all(answers)
    assert answers[0][0][1] == "Shai Gilgeous-Alexander"
    assert {row[-1] for row in answers[2]} == {date(2025, 4, 6)}
