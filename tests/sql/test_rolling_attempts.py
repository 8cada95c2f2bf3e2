from datetime import date, timedelta

import duckdb
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from ratings.models.shooting.spans import RECENT_DAYS, RECENT_GAMES, STATS, span_totals
from ratings.resources import sql
from ratings.warehouse.frames import execute_with

OPENING = date(2024, 10, 22)


def line(day, player=1, attempts=1, season="2024-25", season_type="regular", team=1):
    return {
        "game_id": f"{season}{season_type}{day:03d}",
        "player_id": player,
        "team_id": team,
        "season": season,
        "season_type": season_type,
        "game_date": OPENING + timedelta(day),
        **{f"{stat}a": attempts + n for n, stat in enumerate(STATS)},
        **{f"{stat}m": (attempts + n) // 2 for n, stat in enumerate(STATS)},
    }


def rolling_attempts(lines):
    with duckdb.connect() as con:
        execute_with(con, "CREATE TABLE lines AS FROM incoming", pl.DataFrame(lines))
        con.execute("""
            CREATE TABLE games AS
                SELECT DISTINCT game_id, season, season_type, game_date FROM lines;
            CREATE TABLE player_games AS
                SELECT * EXCLUDE (season, season_type, game_date) FROM lines;
            CREATE TABLE rolling_attempts (p INT, g TEXT, stat TEXT, span TEXT, m INT, a INT)
        """)
        spans = {"since": date.min, "games": RECENT_GAMES, "days": RECENT_DAYS}
        for season in ("2023-24", "2024-25"):
            con.execute(sql("derived/rolling_attempts"), spans | {"season": season})
        return con.sql("FROM rolling_attempts").fetchall()


def by_span(totals):
    return dict(totals.filter(stat="fg3").select("span", "attempts").iter_rows())


LINES = st.lists(
    st.builds(
        line,
        day=st.integers(0, 70),
        player=st.integers(1, 2),
        attempts=st.integers(0, 9),
        season=st.sampled_from(["2024-25"] * 5 + ["2023-24"]),
        season_type=st.sampled_from(["regular"] * 5 + ["playoffs"]),
    ),
    min_size=30,
    max_size=60,
    unique_by=lambda row: (row["game_id"], row["player_id"]),
)


@given(LINES)
def test_every_span_equals_a_plain_recount(lines):
    expected = set()
    for now in lines:
        same = [
            row
            for row in sorted(lines, key=lambda row: row["game_date"])
            if all(row[key] == now[key] for key in ("player_id", "season", "season_type"))
            and row["game_date"] <= now["game_date"]
        ]
        recent = [row for row in same if (now["game_date"] - row["game_date"]).days < 30]
        spans = {"season": same, "last_10_games": same[-10:], "last_30_days": recent}
        for span, rows in spans.items():
            for stat in STATS:
                sums = [sum(row[stat + count] for row in rows) for count in "ma"]
                expected.add((now["player_id"], now["game_id"], stat, span, *sums))
    assert sorted(rolling_attempts(lines)) == sorted(expected)


def test_thirty_days_end_on_the_day_asked_for_and_not_at_his_last_game():
    lines = pl.DataFrame([line(day) for day in range(12)] + [line(90)])
    totals = {day: by_span(span_totals(lines, OPENING + timedelta(day))) for day in (29, 30, 41)}
    assert [spans["last_30_days"] for spans in totals.values()] == [12, 11, 0]
    assert totals[41] == {"season": 12, "last_10_games": 10, "last_30_days": 0}


def test_a_traded_player_keeps_his_totals_and_takes_his_new_team():
    totals = span_totals(pl.DataFrame([line(3, team=2), line(1)]), OPENING + timedelta(3))
    assert set(totals["team_id"]) == {2}
    assert set(by_span(totals).values()) == {2}
