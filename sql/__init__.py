"""The SQL files: migrations, derived tables, public views and the queries that jobs run."""

from pathlib import Path

FOLDER = Path(__file__).parent


def read(name: str) -> str:
    """The text of a file named without its ending, such as `queries/history_stints`."""
    return (FOLDER / f"{name}.sql").read_text(encoding="utf-8")
