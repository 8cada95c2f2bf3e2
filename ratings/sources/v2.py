"""Read stats.nba.com's PlayByPlayV2 table."""

import polars as pl

from .batch import Batch

COLUMNS = pl.Schema(
    {
        "GAME_ID": pl.String,
        "EVENTNUM": pl.Int64,
        "EVENTMSGTYPE": pl.Int64,
        "EVENTMSGACTIONTYPE": pl.Int64,
        "PERIOD": pl.Int64,
        "PCTIMESTRING": pl.String,
        "HOMEDESCRIPTION": pl.String,
        "NEUTRALDESCRIPTION": pl.String,
        "VISITORDESCRIPTION": pl.String,
        "SCORE": pl.String,
        "PERSON1TYPE": pl.Int64,
        "PLAYER1_ID": pl.Int64,
        "PLAYER1_NAME": pl.String,
        "PLAYER1_TEAM_ID": pl.Int64,
        "PLAYER1_TEAM_CITY": pl.String,
        "PLAYER1_TEAM_NICKNAME": pl.String,
        "PLAYER1_TEAM_ABBREVIATION": pl.String,
        "PLAYER2_ID": pl.Int64,
        "PLAYER2_NAME": pl.String,
        "PLAYER2_TEAM_ID": pl.Int64,
        "PLAYER3_ID": pl.Int64,
        "PLAYER3_TEAM_ID": pl.Int64,
    }
)
OPTIONAL = (
    "NEUTRALDESCRIPTION",
    "SCORE",
    "PLAYER1_NAME",
    "PLAYER1_TEAM_CITY",
    "PLAYER1_TEAM_NICKNAME",
    "PLAYER1_TEAM_ABBREVIATION",
    "PLAYER2_NAME",
)
REQUIRED = tuple(name for name in COLUMNS if name not in OPTIONAL)


def read_v2(table: pl.DataFrame) -> Batch:
    raise NotImplementedError
