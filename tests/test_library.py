import ast
import subprocess
import sys
from pathlib import Path

import duckdb
import polars as pl
import pytest

import ratings

DOCS = Path(__file__).parents[1] / "docs"


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, ratings; print(*{'numpy', 'polars', 'duckdb'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_every_public_name_is_typed_and_documented():
    source = ast.parse(Path(ratings.__file__).with_suffix(".pyi").read_text(encoding="utf-8"))
    typed = [n.names[0].name for n in ast.walk(source) if isinstance(n, ast.ImportFrom) and n.level]
    assert sorted(typed) == ratings.__all__
    manual = (DOCS / "library.md").read_text(encoding="utf-8")
    for name in ratings.__all__:
        assert getattr(ratings, name).__doc__
        assert f"`{name}" in manual


def test_files_and_the_database_give_stints_of_one_shape(real_home, real_data):
    game_list = real_data / "seasons" / "2023-24" / "games.csv"
    from_files = ratings.read_games(real_data / "archive", game_list, season_type="playoffs")
    assert from_files.games.height == 82
    stored = ratings.read_database(real_home / "ratings.duckdb")
    assert stored.games.height == 1230
    assert stored.stints.schema == from_files.stints.schema


def test_games_left_out_are_reported(real_data, caplog):
    with pytest.raises(ratings.RatingsError, match="no trusted games"):
        ratings.read_games(real_data / "archive", season_type="playoffs")
    assert "Left out 82 games" in caplog.text


def test_plain_rapm_agrees_with_an_independent_fit(real_home, real_data):
    stints = ratings.read_database(real_home / "ratings.duckdb", "2024-25").stints
    reference = pl.read_csv(real_data / "reference" / "rapm_2024-25.csv")
    both = ratings.fit(stints).table.join(reference, left_on="player_id", right_on="PLAYER_ID")
    assert both.height > 400
    assert both.select(pl.corr("plain_net", "RAPM")).item() > 0.97


def test_a_fit_that_was_not_cross_validated_has_no_curve():
    with pytest.raises(ratings.RatingsError, match="not cross-validated"):
        ratings.curve_svg(None)


def test_someone_elses_database_is_refused(tmp_path):
    duckdb.connect(tmp_path / "other.duckdb").close()
    with pytest.raises(ratings.RatingsError, match="not a database that"):
        ratings.read_database(tmp_path / "other.duckdb")


def test_find_player_ignores_accents_and_lists_candidates():
    players = pl.DataFrame({"player_id": [7, 8], "name": ["Zoë Marić", "Ana Marić"]})
    assert ratings.find_player(players, "ZOE maric") == 7
    with pytest.raises(ratings.RatingsError, match=r"Ana Marić \(8\), Zoë Marić \(7\)"):
        ratings.find_player(players, "maric")
