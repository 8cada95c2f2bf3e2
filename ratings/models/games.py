"""From player ratings to game margins.

team rating = 5 × the mean of its players' ratings, weighted by minutes
home margin = home advantage + pace / 100 × (home rating − away rating)
"""

from typing import Annotated

import polars as pl

UNRATED = -2.0  # replacement level: Box Plus/Minus's, and the Hoop Impact Bench's
HOME_COURT = "home court only"
TRAILING_GAMES = 1230  # a season's worth
# Home advantage starts at nothing, with the weight of this many games: a margin's noise (14 points)
# over the size that home advantage has long had (2.5), squared.
HOME_PADDING = 30

GamesWithConditions = Annotated[
    pl.DataFrame, "game_id home_team_id away_team_id home_advantage pace"
]
Minutes = Annotated[pl.DataFrame, "game_id team_id seconds"]  # a row for each player, with ratings
Predictions = Annotated[pl.DataFrame, "game_id entry predicted"]


def with_conditions(games: pl.DataFrame) -> GamesWithConditions:
    """Add each game's `home_advantage` and `pace`, from the games of earlier days alone.

    `games` are in date order, with the `possessions` that each team had.
    """
    known = pl.col("game_date").rank("min").cast(pl.Int64) - 1
    count = known.clip(upper_bound=TRAILING_GAMES)

    def trailing_sum(values: pl.Expr) -> pl.Expr:
        before = values.cast(pl.Float64).cum_sum().shift(fill_value=0)
        return before.gather(known) - before.gather(known - count)

    margin = pl.col("home_points") - pl.col("away_points")
    return games.with_columns(
        home_advantage=trailing_sum(margin) / (count + HOME_PADDING),
        # With no earlier game, ratings per 100 possessions are taken as they stand.
        pace=(trailing_sum(pl.col("possessions")) / count).fill_nan(100),
    )


def predict(games: GamesWithConditions, minutes: Minutes, entries: list[str]) -> Predictions:
    """Home margins from each of the columns `entries` of `minutes`, and from home court only.

    An unrated player is at replacement level, but a team with no rated player is average.
    """
    predictions = []
    for entry in entries:
        unknown = pl.col(entry).is_null().all().over("game_id", "team_id")
        rating = pl.when(unknown).then(0.0).otherwise(pl.col(entry))
        rated = minutes.select("game_id", "team_id", "seconds", rating=rating)
        predicted = pl.col("home_advantage") + pl.col("predicted") * pl.col("pace") / 100
        predictions.append(entered(game_predictions(games, rated), entry, predicted))
    return pl.concat([*predictions, entered(games, HOME_COURT, pl.col("home_advantage"))])


def entered(games: GamesWithConditions, entry: str, predicted: pl.Expr) -> Predictions:
    return games.select("game_id", entry=pl.lit(entry), predicted=predicted)


def team_rating() -> pl.Expr:
    """Over rows of one team with `rating` and `seconds`: what its five on court add up to."""
    rating, seconds = pl.col("rating").fill_null(UNRATED), pl.col("seconds")
    return (5 * (rating * seconds).sum() / seconds.sum()).alias("rating")


def game_predictions(games: pl.DataFrame, rated_minutes: Minutes) -> pl.DataFrame:
    """`games` with the home `margin` and, as `predicted`, the difference in the teams' `rating`."""
    teams = rated_minutes.group_by("game_id", "team_id").agg(team_rating())
    for side in ("home", "away"):
        renamed = teams.rename({"team_id": f"{side}_team_id", "rating": f"{side}_rating"})
        games = games.join(renamed, on=["game_id", f"{side}_team_id"], maintain_order="left")
    return games.with_columns(
        margin=pl.col("home_points") - pl.col("away_points"),
        predicted=pl.col("home_rating") - pl.col("away_rating"),
    )
