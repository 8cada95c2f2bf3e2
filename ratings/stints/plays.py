"""Events as `Plays`, and the expressions on them that the later steps share."""

import polars as pl

from ..league import OVERTIME_SECONDS, QUARTER_SECONDS, REGULATION_PERIODS
from ..sources.events import KIND
from .frames import (
    Events,
    Games,
    Plays,
)

PLAYERS_A_SIDE = 5

# The details that a rule depends on.
DETAIL = pl.Enum(
    [
        "away_from_play",
        "defensive_three_seconds",
        "double",
        "flagrant",
        "lineup_carried",
        "offensive",
        "technical",
    ]
)

ROW = pl.int_range(pl.len(), dtype=pl.Int64)
PERIOD_SECONDS = (
    pl.when(pl.col("period") <= REGULATION_PERIODS)
    .then(float(QUARTER_SECONDS))
    .otherwise(float(OVERTIME_SECONDS))
)


def is_kind(*kinds: str) -> pl.Expr:
    return _is_any("kind", KIND, kinds)


def has_detail(*details: str) -> pl.Expr:
    return _is_any("detail", DETAIL, details).fill_null(False)


def _is_any(column: str, names: pl.Enum, wanted: tuple[str, ...]) -> pl.Expr:
    codes = names.categories.to_list()
    return pl.any_horizontal(pl.col(column).to_physical() == codes.index(name) for name in wanted)


def changes(*columns: str) -> pl.Expr:
    """Whether a row differs from the one before it. The first row does."""
    return pl.any_horizontal(pl.col(name).ne_missing(pl.col(name).shift()) for name in columns)


def latest(condition: pl.Expr, value: pl.Expr = ROW) -> pl.Expr:
    """`value` in the last row, up to and including this one, that meets `condition`."""
    return pl.when(condition).then(value).forward_fill()


def look_up(values: pl.Series, row: str) -> pl.Expr:
    """`values` at the row numbers in the column `row`."""
    return pl.lit(values).gather(pl.col(row))


def pair(first: str, second: str) -> pl.Expr:
    """Two keys as one integer, which groups, joins and sorts several times faster."""
    return pl.col(first).cast(pl.Int64) * 2**32 + pl.col(second)


def unpair(key: str, first: str, second: str) -> dict[str, pl.Expr]:
    return {
        first: (pl.col(key) // 2**32).cast(pl.UInt32),
        second: (pl.col(key) % 2**32).cast(pl.UInt32),
    }


def clock_text(clock: pl.Expr) -> pl.Expr:
    seconds = clock.cast(pl.Int64, strict=False)
    return pl.format("{}:{}", seconds // 60, (seconds % 60).cast(pl.String).str.zfill(2))


IS_SHOT = is_kind("two_pointer", "three_pointer")
IS_SUBSTITUTION = is_kind("sub_in", "sub_out")
IS_TECHNICAL_SHOT = is_kind("free_throw") & has_detail("technical")
IS_MARKER = is_kind("period_start", "period_end")
MOVE = is_kind("sub_in").cast(pl.Int8) - is_kind("sub_out").cast(pl.Int8)


def with_sides(rows: pl.DataFrame, games: Games) -> pl.DataFrame:
    """The rows of `games`, with `game` for `game_id` and `home` (null for any other team)."""
    number = pl.col("game_id").cast(pl.Enum(games["game_id"]), strict=False).to_physical()
    rows = rows.with_columns(game=number.cast(pl.UInt32)).drop("game_id")
    team = pl.col("team_id")
    return rows.drop_nulls("game").with_columns(
        home=pl.when(team == look_up(games["home_team_id"], "game"))
        .then(True)
        .when(team == look_up(games["away_team_id"], "game"))
        .then(False)
    )


def team_of(games: Games) -> pl.Expr:
    return (
        pl.when("home")
        .then(look_up(games["home_team_id"], "game"))
        .otherwise(look_up(games["away_team_id"], "game"))
    )


def read_plays(events: Events, games: Games) -> Plays:
    """The events that bear on lineups, possessions or statistics."""
    plays = with_sides(events.drop("description", strict=False), games).with_columns(
        pl.col("kind").cast(KIND, strict=False), pl.col("detail").cast(DETAIL, strict=False)
    )
    untimed_timeout = is_kind("timeout") & pl.col("clock").is_null()
    return plays.filter(~is_kind("ejection", "replay", "other"), ~untimed_timeout)
