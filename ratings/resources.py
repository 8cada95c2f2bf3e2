"""The SQL files and templates that ship inside the package."""

from importlib.resources import files

SQL = files("ratings.sql")
TEMPLATES = files("ratings.templates")


def sql(name: str) -> str:
    """The text of a SQL file named without its ending, such as `derived/games`."""
    return SQL.joinpath(f"{name}.sql").read_text(encoding="utf-8")
