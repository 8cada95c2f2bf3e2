"""The database's reference page, written from the comments of a new, empty database."""

from pathlib import Path

from ..resources import sql
from ..warehouse.connection import connect, value


def reference_page() -> str:
    with connect(Path(":memory:")) as con:
        return f"{value(con, sql('queries/reference_page'))}\n"


if __name__ == "__main__":
    print(reference_page(), end="")
