"""Events in the working form that every later step shares.

`game` is a row number in the table of games, `span` numbers each period of each game, and `home`
says which side acted.
"""

import polars as pl

from ..sources.events import KIND

REGULATION_PERIODS = 4
QUARTER_SECONDS = 720.0
OVERTIME_SECONDS = 300.0
PLAYERS_A_SIDE = 5

PERIOD_SECONDS = (
    pl.when(pl.col("period") <= REGULATION_PERIODS)
    .then(QUARTER_SECONDS)
    .otherwise(OVERTIME_SECONDS)
)


def is_kind(*kinds: str) -> pl.Expr:
    return pl.any_horizontal(pl.col("kind") == pl.lit(kind, KIND) for kind in kinds)


def has_detail(*details: str) -> pl.Expr:
    return pl.any_horizontal(pl.col("detail").eq_missing(detail) for detail in details)


def changes(*columns: str) -> pl.Expr:
    """Whether a row differs from the one before it. The first row does."""
    return pl.any_horizontal(pl.col(name).ne_missing(pl.col(name).shift()) for name in columns)


def look_up(values: pl.Series, row: str) -> pl.Expr:
    """`values` at the row numbers in the column `row`: a join, at a fraction of the cost."""
    return pl.lit(values).gather(pl.col(row))


IS_SHOT = is_kind("two_pointer", "three_pointer")
IS_SUBSTITUTION = is_kind("sub_in", "sub_out")
IS_TECHNICAL_SHOT = is_kind("free_throw") & has_detail("technical")


def number_plays(games: pl.DataFrame, events: pl.DataFrame) -> pl.DataFrame:
    """The events of `games` that bear on lineups, possessions or statistics."""
    team = pl.col("team_id")
    return (
        events.lazy()
        .with_columns(
            pl.col("kind").cast(KIND, strict=False),
            game=pl.col("game_id").cast(pl.Enum(games["game_id"]), strict=False).to_physical(),
        )
        .drop("game_id", "description", strict=False)
        .with_columns(pl.col("game").cast(pl.UInt32))
        .filter(pl.col("game").is_not_null(), ~is_kind("replay", "other"))
        .with_columns(
            home=pl.when(team == look_up(games["home_team_id"], "game"))
            .then(True)
            .when(team == look_up(games["away_team_id"], "game"))
            .then(False)
        )
        .collect()
    )
