"""Keeping `ratings sql` from changing the home. A read-only connection can still write files."""

import re
from pathlib import Path

from ratings.errors import RatingsError
from ratings.warehouse.connection import Connection

# CREATE and SET reach only temporary tables, macros and variables here.
READING = ("SELECT", "CREATE", "SET")
EXPLAIN = re.compile(r"\bexplain(\s+analy[sz]e\b|\s*\([^)]*\))?", re.IGNORECASE)
WRITING_FUNCTION = re.compile(r"\benable_(logging|profiling)\b", re.IGNORECASE)
COPY_TARGET = re.compile(r"\bto\s+'(?!\w+://)([^']+)'(?=\s*(\(|with\b|;|$))", re.IGNORECASE)


def refuse_changes(con: Connection, query: str, home: Path) -> None:
    con.execute("SET lock_configuration = true")
    for statement in con.extract_statements(EXPLAIN.sub("", query)):
        kind, text = statement.type.name, statement.query
        if kind == "MULTI" and "pivot" in text.lower():  # it first makes a type of its columns
            kind = "COPY" if re.search(r"\bcopy\b", text, re.IGNORECASE) else "SELECT"
        allowed = kind in READING or (kind == "COPY" and _copies_elsewhere(text, home.resolve()))
        if not allowed or WRITING_FUNCTION.search(text):
            raise RatingsError(
                "`ratings sql` is read-only: it runs queries, and COPY to a file outside the home."
            )


def _copies_elsewhere(statement: str, home: Path) -> bool:
    targets = [Path(name).expanduser().resolve() for name, _ in COPY_TARGET.findall(statement)]
    return bool(targets) and not any(
        t.is_relative_to(home) or home.is_relative_to(t) for t in targets
    )
