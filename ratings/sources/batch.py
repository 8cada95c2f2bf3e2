"""The canonical frames that every reader produces and the warehouse loads."""

from dataclasses import dataclass, field

import polars as pl

from ..history import SHOTS
from .events import EVENTS

# One row per game in `events`: which version of the play-by-play this is.
VERSIONS = pl.Schema(
    {
        "game_id": pl.String(),
        "source": pl.String(),  # livedata or v2
        "finished": pl.Boolean(),  # the events reach the end of the game
        "edited": pl.Datetime("us"),  # UTC; null where the file does not say
    }
)

# What one source says about a game. Whatever it does not know is null.
LISTINGS = pl.Schema(
    {
        "game_id": pl.String(),
        "source": pl.String(),  # box_score, schedule, game_list, game_log or play_by_play
        "game_date": pl.Date(),
        "home_team_id": pl.Int32(),
        "away_team_id": pl.Int32(),
        "home_points": pl.Int16(),
        "away_points": pl.Int16(),
        "finished": pl.Boolean(),
        "edited": pl.Datetime("us"),
        "tip_off": pl.Datetime("us"),  # UTC
    }
)

# Official lines of the players who played in a finished game.
BOX_SCORES = pl.Schema(
    {
        "game_id": pl.String(),
        "source": pl.String(),  # box_score (exact seconds) or game_log (whole minutes)
        "player_id": pl.Int32(),
        "team_id": pl.Int32(),
        "starter": pl.Boolean(),
        "seconds": pl.Float64(),
        **dict.fromkeys(("plus_minus", *SHOTS), pl.Int16()),
        "edited": pl.Datetime("us"),
    }
)


# Names change, so each claim says which season it comes from; a player list has none.
PLAYERS = pl.Schema(
    {
        "player_id": pl.Int32(),
        "source": pl.String(),  # player_list, draft_list, box_score, game_log, v2 or livedata
        "season": pl.String(),
        "name": pl.String(),
        "birth_date": pl.Date(),
        "draft_year": pl.Int16(),
        "draft_pick": pl.Int16(),
    }
)

TEAMS = pl.Schema(
    {
        "team_id": pl.Int32(),
        "source": pl.String(),  # box_score, schedule, game_log, v2 or livedata
        "season": pl.String(),
        "abbreviation": pl.String(),
        "name": pl.String(),
    }
)


@dataclass(frozen=True)
class Batch:
    """Whole games, each at most once per source, and whatever else was read beside them."""

    events: pl.DataFrame = field(default_factory=EVENTS.to_frame)
    versions: pl.DataFrame = field(default_factory=VERSIONS.to_frame)
    listings: pl.DataFrame = field(default_factory=LISTINGS.to_frame)
    box_scores: pl.DataFrame = field(default_factory=BOX_SCORES.to_frame)
    players: pl.DataFrame = field(default_factory=PLAYERS.to_frame)
    teams: pl.DataFrame = field(default_factory=TEAMS.to_frame)
    simulated: bool = False
    notes: tuple[str, ...] = ()  # what was passed over, and why


def conform(rows: pl.DataFrame, schema: pl.Schema, **constants: str | bool) -> pl.DataFrame:
    """`rows` in the columns and types of `schema`. A column that it lacks is constant or null."""
    absent = (pl.lit(constants.get(name)).alias(name) for name in schema if name not in rows)
    return rows.with_columns(absent).select(schema.names()).cast(schema)
