"""Keeping a database's tables, views and comments in step with this release."""

import tomllib
from importlib.resources.abc import Traversable

from duckdb import ConstantExpression, DuckDBPyConnection

from ..errors import RatingsError
from ..resources import SQL, package_digest

READ_VERSION = """
    CREATE TABLE IF NOT EXISTS schema_version AS SELECT 0 AS migration, '' AS definitions;
    SELECT migration, definitions FROM schema_version
"""


def update_schema(con: DuckDBPyConnection) -> None:
    """Apply the migrations that the database lacks, then redefine its views if they changed."""
    [(applied, definitions)] = con.execute(READ_VERSION).fetchall()
    migrations = in_order("migrations")
    if applied > len(migrations):
        raise RatingsError(
            f"The database comes from a newer release (migration {applied}; this release knows "
            f"{len(migrations)}). It was left untouched. Upgrade ratings to use it."
        )
    if (applied, definitions) == (len(migrations), package_digest()):
        return
    for script in migrations[applied:] + in_order("views"):
        con.execute(script.read_text(encoding="utf-8"))
    _comment(con)
    con.execute(
        "UPDATE schema_version SET migration = ?, definitions = ?",
        [len(migrations), package_digest()],
    )


def in_order(folder: str) -> list[Traversable]:
    return sorted(SQL.joinpath(folder).iterdir(), key=lambda script: script.name)


def _comment(con: DuckDBPyConnection) -> None:
    """Attach the data dictionary. A column without its own entry takes the common one."""
    dictionary = tomllib.loads(SQL.joinpath("dictionary.toml").read_text(encoding="utf-8"))
    comments = {f"MACRO TABLE {name}": text for name, text in dictionary["macros"].items()}
    comments |= {f"MACRO {name}": text for name, text in dictionary["functions"].items()}
    views = {name for (name,) in con.execute("SELECT view_name FROM duckdb_views()").fetchall()}
    for name, entry in dictionary["relations"].items():
        comments[f"{'VIEW' if name in views else 'TABLE'} {name}"] = entry["about"]
        known = dictionary["columns"] | entry.get("columns", {})
        for column in con.sql(f"FROM {name}").columns:
            if column in known:
                comments[f'COLUMN {name}."{column}"'] = known[column]
    con.execute(
        ";".join(f"COMMENT ON {on} IS {ConstantExpression(text)}" for on, text in comments.items())
    )
