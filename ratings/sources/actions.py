"""Read the liveData feed's actions, as one flat table."""

import polars as pl

from .batch import Batch

ACTIONS = pl.Schema(
    {
        "gameId": pl.String,
        "actionNumber": pl.Int64,
        "orderNumber": pl.Int64,
        "period": pl.Int64,
        "clock": pl.String,
        "actionType": pl.String,
        "subType": pl.String,
        "descriptor": pl.String,
        "teamId": pl.Int64,
        "teamTricode": pl.String,
        "personId": pl.Int64,
        "playerNameI": pl.String,
        "assistPersonId": pl.Int64,
        "foulDrawnPersonId": pl.Int64,
        "jumpBallWonPersonId": pl.Int64,
        "jumpBallLostPersonId": pl.Int64,
        "shotResult": pl.String,
        "shotDistance": pl.Float64,
        "scoreHome": pl.Int64,
        "scoreAway": pl.Int64,
        "description": pl.String,
        "edited": pl.String,
    }
)
REQUIRED = (
    "gameId",
    "actionNumber",
    "period",
    "clock",
    "actionType",
    "subType",
    "teamId",
    "personId",
    "shotResult",
    "scoreHome",
    "scoreAway",
)


def read_actions(table: pl.DataFrame) -> Batch:
    raise NotImplementedError
