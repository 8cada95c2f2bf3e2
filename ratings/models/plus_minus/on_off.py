"""Raw plus-minus and on/off: sums of the score, adjusted for nothing."""

import polars as pl

from .design import PER
from .stints import SIDES, FitStints, checked, with_names

# The NBA's pace, about 99 possessions in 48 minutes, stands in where stints have no `seconds`.
SECONDS_PER_POSSESSION = 29.0
SUMS = ["scored", "allowed", "attacks", "defenses"]


def on_off(stints: pl.DataFrame, players: pl.DataFrame | None = None) -> pl.DataFrame:
    """Each player's raw `plus_minus`, and his team's net rating with and without him.

    Off court is the rest of each season of each team that he played for. Where the stints name
    no teams, it is the rest of the games that he played in. A rating with no possessions behind
    it is null. `players` (`player_id`, `name`) adds names.
    """
    stints = checked(stints)
    sides = _sides(stints)
    team = ["game_id", "side"]
    if "home_team_id" in stints.columns:
        team = ["team_id", *(["season"] if "season" in stints.columns else [])]
    whole_teams = sides.group_by(team).agg(pl.col(SUMS).sum().name.prefix("team_"))
    ratings = (
        sides.explode("player_id")
        .group_by("player_id", *team)
        .agg(pl.col(SUMS).sum())
        .join(whole_teams, on=team)
        .with_columns((pl.col(f"team_{name}") - pl.col(name)).alias(f"off_{name}") for name in SUMS)
        .group_by("player_id")
        .agg(
            plus_minus=(pl.col("scored") - pl.col("allowed")).sum(),
            on_net=_net_rating(""),
            off_net=_net_rating("off_"),
        )
        .with_columns(difference=pl.col("on_net") - pl.col("off_net"))
        .collect()
    )
    table = time_on_court(stints).join(ratings, on="player_id")
    return with_names(table, players).sort("plus_minus", "player_id", descending=[True, False])


def time_on_court(stints: FitStints) -> pl.DataFrame:
    """Each player's minutes and possessions in checked stints, in order of id."""
    return (
        _sides(stints)
        .explode("player_id")
        .group_by("player_id")
        .agg(
            minutes=(pl.col("seconds").sum() / 60).round(6),
            possessions=(pl.col("attacks") + pl.col("defenses")).sum() / 2,
        )
        .sort("player_id")
        .collect()
    )


def _sides(stints: pl.DataFrame) -> pl.LazyFrame:
    """One row per stint and team."""
    paced = SECONDS_PER_POSSESSION * (pl.col("home_possessions") + pl.col("away_possessions")) / 2
    return pl.concat(
        stints.lazy().select(
            pl.col("^(game_id|season)$"),
            pl.col(f"^{side}_team_id$").alias("team_id"),
            side=pl.lit(side),
            player_id=f"{side}_players",
            seconds="seconds" if "seconds" in stints.columns else paced,
            scored=f"{side}_points",
            allowed=f"{other}_points",
            attacks=f"{side}_possessions",
            defenses=f"{other}_possessions",
        )
        for side, other in SIDES.items()
    )


def _net_rating(prefix: str) -> pl.Expr:
    scored, allowed, attacks, defenses = (pl.col(prefix + name).sum().round(6) for name in SUMS)
    return pl.when(attacks > 0, defenses > 0).then(PER * (scored / attacks - allowed / defenses))
