"""The site at each stage of a season, and what it admits to."""

import shutil

import pytest

from ratings.demo_league.season import Season
from ratings.publish import cautions
from ratings.warehouse.connection import connect, rows, value
from tests.support.homes import query, ratings, write_files
from tests.support.site import broken_links, read, rendered


@pytest.fixture(scope="module")
def stages(make_once):
    """The sites that the nightly job left on three nights of a four-team league."""

    def build(folder):
        first, second = Season("2024-25", teams=4), Season("2025-26", teams=4)
        nights = {
            "opening": first.documents(first.days[0]),
            "end": first.documents(),
            "next": second.documents(second.days[0]),
        }
        for name, documents in nights.items():
            ratings(folder / "home", "import", write_files(folder / f"{name}-files", documents))
            ratings(folder / "home", "run", "--offline")
            shutil.copytree(folder / "home/site", folder / name)

    return make_once("site-stages", build)


def test_with_no_games_the_site_says_so(tmp_path):
    with connect(tmp_path / "empty.duckdb") as con:
        site = rendered(con, tmp_path / "site")
    assert "No games rated yet" in read(site / "index.html").text
    assert "No games are rated yet" in read(site / "leaderboard.md").text
    assert "0 games" not in read(site / "data.html").text
    assert broken_links(site) == []


@pytest.mark.parametrize("stage", ["opening", "end", "next"])
def test_every_stage_is_whole(stages, stage):
    assert broken_links(stages / stage) == []
    for path in [*(stages / stage).rglob("*.html"), *(stages / stage).rglob("*.md")]:
        text = path.read_text(encoding="utf-8")
        assert not any(word in text for word in ('"None', ">None<", "None%", "NaN", "nan%")), path


def test_opening_night_has_nothing_to_compare_with(stages):
    site = stages / "opening"
    assert {tuple(row[-2:]) for row in read(site / "index.html").rows} == {("–", "–")}
    assert "mostly luck" in read(site / "index.html").text
    assert "mostly luck" not in read(stages / "end/index.html").text
    assert "no earlier snapshot" in read(site / "movers.html").text
    assert "too few games to cross-validate" in read(site / "methods.html").text
    assert "Made without earlier seasons" in read(site / "forecast.html").text
    assert "Made without earlier seasons" in read(site / "forecast.md").text
    assert "Made without" not in read(site / "index.html").text


def test_an_off_centre_interval_is_explained_wherever_it_is_shown(stages):
    site = stages / "next"
    patterns = ["index.html", "leaderboard.md", "players/*", "archive/*-v*", "archive/*-rapm.html"]
    for paths in [*map(site.glob, patterns), stages.glob("end/teams/[0-9]*")]:
        assert {cautions.OFF_CENTRE in read(path).text for path in paths} == {True}
    assert cautions.OFF_CENTRE_PAIR in read(site / "compare.html").text
    assert cautions.OFF_CENTRE not in read(site / "forecast.html").text


def test_a_finished_season_has_nothing_to_project(stages):
    for name in ["shooting/fg3-season.html", "shooting.md"]:
        assert "Rest of season" in read(stages / "opening" / name).text
        assert "Rest of season" not in read(stages / "end" / name).text
        assert "nothing to project" in read(stages / "end" / name).text


def test_last_seasons_links_still_work_in_the_new_one(stages):
    before, after = (
        {path.relative_to(stages / stage) for path in (stages / stage).rglob("*.html")}
        for stage in ("end", "next")
    )
    assert before < after
    [(absent, name), *_] = query(
        stages / "home",
        "SELECT player_id, name FROM players ANTI JOIN leaderboard USING (player_id)",
    )
    page = read(stages / f"next/players/{absent}.html")
    assert name in page.pieces
    assert "last rated in 2024-25" in page.text
    assert page.rows[0][0] == "2024-25"


def test_every_page_gives_its_date_and_says_the_league_is_simulated(stages):
    for path in [*(stages / "next").rglob("*.html"), *(stages / "next").rglob("*.md")]:
        text = read(path).text
        assert "This league is simulated" in text, path
        assert "games through" in text.lower(), path
    assert "Games through 22 October 2025" in read(stages / "next/index.html").text


def test_real_games_are_credited_and_missing_ones_named(con, tmp_path):
    con.execute("UPDATE league SET simulated = false")
    con.execute("UPDATE games SET status = 'ok'")
    latest = "FROM games WHERE season_type = 'regular' ORDER BY game_id DESC LIMIT 2"
    faults = [("quarantined", "Six men played."), ("pending", "The feed refused it.")]
    game_ids = [game["game_id"] for game in rows(con, latest)]
    for game_id, fault in zip(game_ids, faults, strict=True):
        con.execute("UPDATE games SET status = ?, problem = ? WHERE game_id = ?", [*fault, game_id])
    site = rendered(con, tmp_path / "site")

    player_id = value(con, "SELECT player_id FROM leaderboard")
    for name in ["index.html", "leaderboard.md", "movers.html", f"players/{player_id}.html"]:
        text = read(site / name).text
        assert "2 games missing or quarantined" in text
        assert "the NBA's" in text
        assert "simulated" not in text.lower()
    assert game_ids[0] in read(site / "leaderboard.md").text
    named = {row[2]: row[3:] for row in read(site / "data.html").rows}
    assert named[game_ids[0]] == ["Quarantined", "Six men played."]
    assert named[game_ids[1]] == ["Missing", "The feed refused it."]


def test_the_data_page_gives_the_match_rate(con, tmp_path):
    con.execute("""
        DELETE FROM mismatches;
        INSERT INTO mismatches
        SELECT game_id, player_id, 'plus_minus', 1, 2 FROM player_games WHERE player_id % 2 = 0
    """)
    pieces = read(rendered(con, tmp_path / "site") / "data.html").pieces
    assert 35 < float(pieces[pieces.index("Plus-minus match rate") + 1].rstrip("%")) < 65
