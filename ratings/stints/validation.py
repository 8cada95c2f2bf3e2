"""Whether a game's play-by-play is readable, whole and its own, judged before any lineups."""

import polars as pl

from ..league import REGULATION_PERIODS
from .frames import (
    Games,
    Plays,
)
from .plays import IS_MARKER, IS_SHOT, PERIOD_SECONDS, changes, clock_text, is_kind

# The longest NBA game had ten periods, and a usual one has about 550 events.
MAX_PERIODS = 20
MAX_EVENTS = 5000
# The longest silence in the games of 2016-17 to 2024-25 lasts 112 seconds.
MAX_SILENCE = 180.0
# The league corrects a free throw or a basket's value in the box score, and may leave the plays.
MAX_CORRECTED_POINTS = 2

IMPORT_AGAIN = " Import a complete copy of its play-by-play."
PERIOD, CLOCK, EVENT = pl.col("period"), pl.col("clock"), pl.col("event")


def validate(games: Games, plays: Plays) -> pl.DataFrame:
    """`games` with `problem`, `last_period`, and the plays' points in `home_sum` and `away_sum`.

    Those also stand in where no points are official.
    """
    facts = (
        games.lazy()
        .join(_whole_game(plays), on="game", how="left", maintain_order="left")
        .join(_odd_rows(plays), on="game", how="left", maintain_order="left")
        .collect()
    )
    facts = facts.join(_silences(facts, plays), on="game", how="left", maintain_order="left")
    problem = pl.coalesce(pl.when(fault).then(reason) for fault, reason in _faults())
    return facts.with_columns(problem=problem).select(
        *games.drop("home_points", "away_points").columns,
        "problem",
        "last_period",
        "home_sum",
        "away_sum",
        *(
            pl.coalesce(f"{side}_points", pl.when(pl.col("problem").is_null()).then(f"{side}_sum"))
            for side in ("home", "away")
        ),
    )


def _faults() -> list[tuple[pl.Expr, pl.Expr]]:
    """Each fault with its reason. A game is given the first that applies."""
    home, away = pl.col("home_sum"), pl.col("away_sum")
    teams = pl.col("home_team_id"), pl.col("away_team_id")
    last = pl.col("last_period")

    def totals_equal(source: str) -> pl.Expr:
        return (home == pl.col(f"home_{source}")) & (away == pl.col(f"away_{source}"))

    official = totals_equal("points")
    unconfirmed = official.is_null()
    tied = (home == away) & (pl.col("home_score") == pl.col("away_score")).fill_null(True)
    unended = (pl.col("last_ended").fill_null(0) < last) & official.ne_missing(True)
    home_gap, away_gap = pl.col("home_points") - home, pl.col("away_points") - away
    corrected = (
        (home_gap.abs() + away_gap.abs() <= MAX_CORRECTED_POINTS)
        & ((home - away) * (pl.col("home_points") - pl.col("away_points")) > 0)
        & totals_equal("closing")
    )
    adds_up = pl.format("Its plays add up to {}-{} (home-away)", home, away)
    return [
        (
            (teams[0] == teams[1]).fill_null(True),
            pl.lit(
                "Its two teams are not known. Import a game list, the schedule or its box score."
            ),
        ),
        (last.is_null(), pl.lit("Its play-by-play has no plays." + IMPORT_AGAIN)),
        (
            pl.col("events") > MAX_EVENTS,
            pl.lit(
                f"Its play-by-play has over {MAX_EVENTS:,} events, too many for one game."
                + IMPORT_AGAIN
            ),
        ),
        (
            pl.col("third_team").is_not_null(),
            pl.format(
                "Its play-by-play holds another game's events: it names team {}, but this game is "
                "between {} and {}. Import the right play-by-play, or correct the game list.",
                "third_team",
                *teams,
            ),
        ),
        (
            pl.col("untimed").is_not_null(),
            pl.format(
                "Event {} has a missing or impossible period or clock." + IMPORT_AGAIN, "untimed"
            ),
        ),
        (
            pl.col("unclear").is_not_null(),
            pl.format(
                "Event {} is a shot with no team, shooter or result." + IMPORT_AGAIN, "unclear"
            ),
        ),
        (
            (last < REGULATION_PERIODS) | tied | unended,
            pl.format(
                "Its play-by-play stops early, in period {} at {}-{} (home-away)." + IMPORT_AGAIN,
                last,
                home,
                away,
            ),
        ),
        (
            pl.col("lost_period") <= last,
            pl.format("Its play-by-play lacks period {}." + IMPORT_AGAIN, "lost_period"),
        ),
        (
            ~official & ~corrected,
            pl.format(
                "{}, but the official score is {}-{}. Plays are missing or repeated, or come from "
                "another game. Import a corrected play-by-play or box score.",
                adds_up,
                "home_points",
                "away_points",
            ),
        ),
        (
            unconfirmed & (home == pl.col("away_score")) & (away == pl.col("home_score")),
            pl.lit(
                "Its play-by-play has the other team at home, so it may be another game's. "
                "Import the right play-by-play, or correct the game list."
            ),
        ),
        (
            unconfirmed & ~totals_equal("score") & ~totals_equal("closing"),
            pl.format(
                "{}, but its own running score reaches {}-{}. Plays are missing or repeated."
                + IMPORT_AGAIN,
                adds_up,
                "home_score",
                "away_score",
            ),
        ),
        (
            pl.col("silence").is_not_null(),
            pl.format(
                "Its play-by-play has nothing for minutes after {}." + IMPORT_AGAIN, "silence"
            ),
        ),
    ]


def _whole_game(plays: Plays) -> pl.LazyFrame:
    points = pl.col("points").cast(pl.Int32)
    final = is_kind("period_end") & pl.col("home_score").is_not_null()
    periods = (
        plays.lazy()
        .group_by("game", "period")
        .agg(
            pl.col("home_score", "away_score").max(),
            events=pl.len(),
            home_sum=(points * pl.col("home")).sum(),
            away_sum=(points * ~pl.col("home")).sum(),
            played=(~IS_MARKER).any(),
            ended=(is_kind("period_end") | (CLOCK == 0)).any(),
            home_closing=pl.when(final).then("home_score").max(),
            away_closing=pl.when(final).then("away_score").max(),
        )
        .sort("game", "period")
    )
    # A scorer sometimes opens an overtime that is never played.
    real = pl.col("played") | (PERIOD <= REGULATION_PERIODS)
    unbroken = PERIOD.cum_count() == PERIOD
    return periods.group_by("game").agg(
        pl.col("events", "home_sum", "away_sum").sum(),
        pl.col("home_score", "away_score").max(),
        pl.col("home_closing", "away_closing").last().fill_null(-1),
        last_period=pl.when(pl.col("played").any()).then(PERIOD.filter(real).max().fill_null(0)),
        last_ended=PERIOD.filter("ended").max(),
        lost_period=unbroken.sum() + 1,
    )


def _odd_rows(plays: Plays) -> pl.LazyFrame:
    timed = PERIOD.is_between(1, MAX_PERIODS) & CLOCK.is_between(0, PERIOD_SECONDS)
    nobody = pl.col("player_id").is_null()
    unclear = pl.col("home").is_null() | pl.col("made").is_null() | pl.col("made") & nobody
    return (
        plays.lazy()
        .select(
            "game",
            third_team=pl.when(pl.col("home").is_null()).then("team_id"),
            untimed=pl.when(timed.ne_missing(True)).then(EVENT),
            unclear=pl.when((IS_SHOT | is_kind("free_throw")) & unclear).then(EVENT),
        )
        .filter(pl.any_horizontal(pl.exclude("game").is_not_null()))
        .group_by("game")
        .min()
    )


def _silences(facts: pl.DataFrame, plays: Plays) -> pl.DataFrame:
    """With no score to check against, a long silence is the only sign of missing plays."""
    unscored = facts.filter(
        pl.col("home_points").is_null(), pl.col("home_score").is_null(), pl.col("untimed").is_null()
    )
    times = plays.select("game", PERIOD, CLOCK).join(unscored, on="game", how="semi")
    periods = times.select("game", PERIOD).unique()
    bounds = [periods.with_columns(clock=clock) for clock in (PERIOD_SECONDS, 0.0)]
    gap = pl.when(~changes("game", "period")).then(CLOCK.diff())
    return (
        pl.concat([times, *bounds])
        .sort("game", PERIOD, CLOCK)
        .filter(gap > MAX_SILENCE)
        .join(unscored.select("game", "last_period"), on="game", maintain_order="left")
        .filter(pl.col("last_period") >= PERIOD)
        .group_by("game")
        .agg(silence=pl.format("{} of period {}", clock_text(CLOCK), PERIOD).first())
    )
