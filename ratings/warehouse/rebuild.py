"""Finding the games whose sources or parser changed, and deriving them again."""

from ..resources import fingerprint, sql
from .connection import Connection, transaction


def rebuild(con: Connection, *, everything: bool = False) -> int:
    """Bring the derived tables up to date, one season at a time; return how many games changed."""
    parameters = {"parser": fingerprint("ratings.stints"), "everything": everything}
    con.execute(sql("derived/stale_games"), parameters)
    seasons = con.execute(
        "SELECT game_id[4:5] AS year, count(*) FROM stale_games GROUP BY year ORDER BY year"
    ).fetchall()
    for year, _ in seasons:
        from .derived import derive_stale_games  # a night with nothing new never loads polars

        with transaction(con):
            derive_stale_games(con, year)
    return sum(games for _, games in seasons)
