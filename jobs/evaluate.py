"""The evaluate job: walk forward over the stored seasons, and keep the scores for the site."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from ratings.errors import RatingsError
from ratings.evaluation.scorecard import Part, Scorecard, choose_seasons
from ratings.history import History
from ratings.models.forecast.preseason import seasons_used
from ratings.models.games import UNRATED
from ratings.publish.formats import counted, signed
from ratings.resources import code_version
from ratings.sources.formats.rating_files import read_ratings
from ratings.warehouse.connection import open_published, transaction, value
from ratings.warehouse.frames import append
from ratings.warehouse.history import read_history

from .runtime.home import Home
from .runtime.job import job
from .runtime.progress import track
from .runtime.settings import Settings
from .steps.site import publish_site

MOST_FILES = 50


def open_scorecard(
    home: Home, settings: Settings, asked: Sequence[str], files: Sequence[Path]
) -> tuple[Scorecard, list[str]]:
    """Read what is to be scored, and say what is not. No lock is held, so a night can still run."""
    others = _read_files(files)
    with open_published(home.database) as con:
        stored = con.execute(
            "SELECT season, count(*) FROM games WHERE status = 'ok' AND season_type = 'regular' "
            "GROUP BY season ORDER BY season"
        ).fetchall()
        seasons, notes = choose_seasons(dict(stored), asked, others)
        needed = {name for season in seasons for name in (*seasons_used(season), season)}
        history = read_history(con, needed)
        left_out = value(
            con,
            "SELECT count(*) FROM games WHERE status <> 'ok' AND season_type = 'regular' "
            "AND list_contains($seasons, season)",
            seasons=seasons,
        )
    if left_out:
        notes.append(f"Not scored, as missing or quarantined: {counted(left_out, 'game')}.")
    for name, ratings in others.items():
        notes += _unrated_minutes(name, ratings, history, seasons)
    return Scorecard(history, seasons, others, settings.model.seed, track), notes


def store(home: Home, settings: Settings, scorecard: Scorecard, parts: Sequence[Part]) -> None:
    """Replace the stored results of these parts, and publish the site."""
    with job(home, "evaluate") as run:
        with transaction(run.con):
            for part in parts:
                played = scorecard.history.games.filter(
                    pl.col("season").is_in(part.seasons), season_type="regular"
                )
                for table in ("evaluations", "evaluation_scores"):
                    run.con.execute(f"DELETE FROM {table} WHERE part = ?", [part.name])
                run.con.execute(
                    "INSERT INTO evaluations VALUES (?, ?, ?, ?, ?, ?, ?)",
                    [
                        *(part.name, run.started_at, part.seasons, played["game_date"].max()),
                        *(part.notes, scorecard.seed, code_version()),
                    ],
                )
                scores = part.scores.with_row_index("line", 1)
                append(run.con, "evaluation_scores", scores.with_columns(part=pl.lit(part.name)))
        run.note(f"Stored the evaluation: {', '.join(part.name for part in parts)}.")
        publish_site(run, home, settings)


def _read_files(files: Sequence[Path]) -> dict[str, pl.DataFrame]:
    """Each file's ratings under its name, which is all of its path that the site may show."""
    if len(files) > MOST_FILES:
        raise RatingsError(f"At most {MOST_FILES} files can be scored at once, not {len(files)}.")
    entries: dict[str, pl.DataFrame] = {}
    for number, path in enumerate(files, 1):
        # The names of our own entries have no dot.
        is_clear = "." in path.name and path.name not in entries
        entries[path.name if is_clear else f"{path.name} (file {number})"] = read_ratings(path)
    return entries


def _unrated_minutes(
    name: str, ratings: pl.DataFrame, history: History, seasons: Sequence[str]
) -> list[str]:
    """Ids of another kind would leave everyone at replacement level, and score as a poor model."""
    played = history.player_games.filter(pl.col("season").is_in(seasons), season_type="regular")
    rated = played.join(
        ratings, left_on=["season", "player_id"], right_on=["season", "nba_id"], how="semi"
    )
    if rated.is_empty():
        raise RatingsError(f"{name} rates nobody who played. Its nba_id must be the NBA's id.")
    share = float(rated["seconds"].sum()) / float(played["seconds"].sum())
    return [f"{name} rates {share:.0%} of the minutes played; the rest count {signed(UNRATED, 0)}."]
