import shutil
from pathlib import Path

import duckdb
import pytest

from ratings.errors import RatingsError
from ratings.warehouse import schema
from ratings.warehouse.connection import connect, value


@pytest.fixture
def database(tmp_path):
    with connect(tmp_path / "test.duckdb") as con:
        con.execute("INSERT INTO teams VALUES (1, 'ABC', 'Kept')")
    return tmp_path / "test.duckdb"


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    """The migrations folder of a copy of the SQL files."""
    folder = shutil.copytree(Path(schema.SQL.joinpath("views")).parent, tmp_path / "sql")
    monkeypatch.setattr(schema, "SQL", folder)
    return folder / "migrations"


def test_migrations_are_numbered_without_gaps():
    numbers = sorted(int(script.name[:3]) for script in schema.SQL.joinpath("migrations").iterdir())
    assert numbers == list(range(1, len(numbers) + 1))


def test_a_new_migration_is_applied_once_and_keeps_the_data(database, next_release):
    (next_release / "999_more.sql").write_text("INSERT INTO teams VALUES (2, 'NEW', 'Added')")
    connect(database).close()
    with connect(database) as con:
        assert value(con, "SELECT list(name ORDER BY team_id) FROM teams") == ["Kept", "Added"]


def test_a_failing_migration_leaves_no_trace(database, next_release):
    (next_release / "999_bad.sql").write_text("DELETE FROM teams; SELECT no_such_function()")
    with pytest.raises(duckdb.CatalogException):
        connect(database)
    (next_release / "999_bad.sql").unlink()
    with connect(database) as con:
        assert value(con, "SELECT name FROM teams") == "Kept"


def test_a_database_from_a_newer_release_is_refused_untouched(database):
    with duckdb.connect(database) as con:
        con.execute("UPDATE schema_version SET migration = migration + 1")
    before = database.read_bytes()
    with pytest.raises(RatingsError, match="newer release"):
        connect(database)
    assert database.read_bytes() == before


def test_every_relation_column_and_macro_has_a_comment(database):
    with duckdb.connect(database, read_only=True) as con:
        bare = con.execute("""
            SELECT name FROM (
                SELECT table_name AS name, comment, internal FROM duckdb_tables()
                UNION ALL SELECT view_name, comment, internal FROM duckdb_views()
                UNION ALL SELECT function_name, comment, internal FROM duckdb_functions()
                UNION ALL SELECT table_name || '.' || column_name, comment, internal
                    FROM duckdb_columns()
            ) WHERE NOT internal AND coalesce(comment, '') = ''
        """).fetchall()
    assert bare == []


def test_messages_stored_by_an_earlier_release_lose_their_paths():
    scripts = [script.read_text(encoding="utf-8") for script in schema.in_order("migrations")]
    with duckdb.connect() as con:
        con.execute("".join(scripts[:6]))
        con.execute(
            "INSERT INTO runs (run_id, job, started_at, outcome, message) VALUES "
            "(1, 'import', now(), 'ok', ?), (2, 'import', now(), 'failed', '/me/a.csv is empty.')",
            ["Passed over: /me/a.csv (columns: ann@example.org).\nRead 1 game."],
        )
        con.execute(scripts[6])
        assert value(con, "SELECT list(message ORDER BY run_id) FROM runs") == [
            "The log has a note on a file.\nRead 1 game.",
            "The log has the cause.",
        ]
