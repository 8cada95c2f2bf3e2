"""Makes and attempts over each span, after every game or on one day.

Spans restart with each season and season type. The last ten games are the player's own, and the
last thirty days include the day itself.
"""

from datetime import date

import polars as pl

STATS = ("fg3", "fg2", "ft")
RECENT_GAMES = 10
RECENT_DAYS = 30

# More than the days between any two games, so that one sorted number holds both run and date.
_RUN_STRIDE = 1_000_000
_RUN = pl.struct("season", "season_type", "player_id").rle_id().cast(pl.Int64)

# The row at which each span starts, for a span that ends with row `row` at time `now`.
_STARTS = {
    "season": pl.col("first_row"),
    "last_10_games": pl.max_horizontal("first_row", pl.col("row") + 1 - RECENT_GAMES),
    "last_30_days": pl.col("first_recent_row"),
}
SPANS = tuple(_STARTS)


def rolling_attempts(player_games: pl.DataFrame) -> pl.DataFrame:
    """`player_id, game_id, stat, span, made, attempts` after each game of whole seasons."""
    lines = _in_order(player_games)
    ends = lines.with_columns(now="time")
    return _totals(lines, ends).drop("team_id")


def span_totals(player_games: pl.DataFrame, day: date) -> pl.DataFrame:
    """`player_id, team_id, stat, span, made, attempts` on `day`, with his latest team."""
    lines = _in_order(player_games.filter(pl.col("game_date") <= day))
    ends = lines.filter(pl.col("run").is_last_distinct()).with_columns(now=_time(pl.lit(day)))
    return _totals(lines, ends).drop("game_id")


def _time(day: pl.Expr) -> pl.Expr:
    return pl.col("run") * _RUN_STRIDE + day.to_physical()


def _in_order(player_games: pl.DataFrame) -> pl.DataFrame:
    """Each player's run of games in a season, with the shots of all rows so far summed."""
    order = ["season", "season_type", "player_id", "game_date", "game_id"]
    shots = [stat + count for stat in STATS for count in "ma"]
    return (
        player_games.select(*order, "team_id", *shots)
        .sort(order)
        .with_columns(pl.col(shots).cast(pl.Int64).cum_sum(), run=_RUN, row=pl.int_range(pl.len()))
        .with_columns(time=_time(pl.col("game_date")), first_row=pl.col("row").min().over("run"))
    )


def _totals(lines: pl.DataFrame, ends: pl.DataFrame) -> pl.DataFrame:
    """Each span's shots, as the difference of two running sums."""
    ends = ends.with_columns(
        first_recent_row=lines["time"].search_sorted(ends["now"] - RECENT_DAYS, side="right")
    )
    starts = ends.select(**_STARTS)

    def total(column: str, span: str) -> pl.Series:
        before = pl.concat([pl.Series([0]), lines[column]])
        return (ends[column] - before.gather(starts[span])).cast(pl.Int16)

    return pl.concat(
        ends.select(
            "player_id",
            "game_id",
            "team_id",
            stat=pl.lit(stat),
            span=pl.lit(span),
            made=total(f"{stat}m", span),
            attempts=total(f"{stat}a", span),
        )
        for stat in STATS
        for span in SPANS
    )
