"""The nightly shooting refit."""

from dataclasses import dataclass
from datetime import date

import polars as pl

from ratings.court.rolling import STATS, span_totals
from ratings.league import season_length
from ratings.models.history import History

from .normal import Z_95


@dataclass(frozen=True)
class Earlier:
    league: pl.DataFrame


@dataclass(frozen=True)
class Shooting:
    estimates: pl.DataFrame
    priors: pl.DataFrame
    projections: pl.DataFrame


def prepare(earlier: History, season: str) -> Earlier:
    return Earlier(
        pl.DataFrame({"stat": STATS, "mean": [0.35, 0.5, 0.75], "variance": [1e-3, 3e-3, 7e-3]})
    )


def rate(history: History, earlier: Earlier, as_of: date) -> Shooting:
    made, attempts, mean = pl.col("made"), pl.col("attempts"), pl.col("mean")
    estimate = pl.col("estimate")
    lines = history.player_games
    totals = span_totals(lines, as_of)
    padding = mean * (1 - mean) / pl.col("variance")
    margin = Z_95 * (mean * (1 - mean) / (attempts + padding)).sqrt()
    joined = totals.join(earlier.league, on="stat")
    estimates = (
        joined.with_columns(
            raw=pl.when(attempts > 0).then(made / attempts),
            estimate=(made + padding * mean) / (attempts + padding),
        )
        .with_columns(low=(estimate - margin).clip(0, 1), high=(estimate + margin).clip(0, 1))
        .drop("mean", "variance")
    )
    teams = lines.group_by("team_id").agg(played=pl.col("game_id").n_unique().cast(pl.Int32))
    ahead = pl.col("games_left") / pl.col("played")
    rest = attempts * ahead * estimate
    projections = (
        estimates.filter(span="season")
        .join(teams, on="team_id")
        .with_columns(games_left=season_length(lines["season"][0]) - pl.col("played"))
        .filter(pl.col("games_left") > 0)
        .select(
            *["stat", "player_id", "team_id", "made", "attempts", "games_left"],
            rest_attempts=attempts * ahead,
            rest_percentage=estimate,
            rest_low="low",
            rest_high="high",
            pace_made=made * (1 + ahead),
            total_made=made + rest,
            total_low=made + rest / 4,
            total_high=made + 2 * rest + 1,
        )
    )
    priors = joined.select("stat", "span", "mean", "variance").unique(maintain_order=True)
    return Shooting(estimates, priors, projections)
