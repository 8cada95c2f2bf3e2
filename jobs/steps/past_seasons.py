"""Finishing a season that left the feed's schedule before we saw its end."""

import polars as pl

from ratings.resources import sql
from ratings.sources.feed.client import NotThere
from ratings.sources.feed.paths import FIRST_FEED_SEASON, SCHEDULE, knockout_ids
from ratings.warehouse.connection import rows
from ratings.warehouse.frames import read

from .download import Downloader


def past_games(downloader: Downloader, schedule: pl.DataFrame) -> pl.DataFrame:
    """`game_id, game_date` of the games played in seasons that have lately left the schedule."""
    seasons = rows(
        downloader.con,
        sql("feed/past_seasons"),
        current=schedule["game_id"].str.slice(3, 2).unique().to_list(),
        first=FIRST_FEED_SEASON,
        today=downloader.today,
    )
    for row in seasons:
        if not row["closed"] and SCHEDULE.name not in downloader.problems:
            _close(downloader, row["season"])
    years = [row["season"][2:4] for row in seasons]
    return read(downloader.con, sql("feed/played_games"), years=years)


def _close(downloader: Downloader, season: str) -> None:
    """Take the regular season as played, and try each id that a later game can have."""
    downloader.con.execute(sql("feed/assume_played"), {"year": season[2:4]})
    held = downloader.stored_games(knockout_ids(season))
    unseen = sorted(game_id for game_id, game in held.items() if not game.has_play_by_play)
    downloader.walk(unseen, set(), f"Finishing {season}")
    downloader.store()
    problems = (downloader.problems.get(file.name) for g in unseen for file in held[g].files)
    if all(problem is None or isinstance(problem, NotThere) for problem in problems):
        downloader.con.execute("INSERT INTO source.closed_seasons VALUES (?)", [season])
