"""Read player game logs: official lines, and with them each game's date, sides and score."""

import polars as pl

from ..batch import BOX_SCORES, LISTINGS, PLAYERS, TEAMS, Batch, conform
from ..merge import last_known
from ..tabular.tables import Layout, refuse_rows
from .lists import check_dates, seasons

SHOTS = ("FGM", "FGA", "FG3M", "FG3A", "FTM", "FTA")
GAME_LOG = Layout(
    schema={
        "GAME_ID": pl.String,
        "GAME_DATE": pl.Date,
        "MATCHUP": pl.String,
        "PLAYER_ID": pl.Int32,
        "PLAYER_NAME": pl.String,
        "TEAM_ID": pl.Int32,
        "TEAM_ABBREVIATION": pl.String,
        "TEAM_NAME": pl.String,
        "MIN": pl.String,
        **dict.fromkeys((*SHOTS, "PLUS_MINUS"), pl.Int16),
    },
    required=("GAME_ID", "GAME_DATE", "MATCHUP", "PLAYER_ID", "TEAM_ID", "MIN", *SHOTS),
    aliases={"MIN": ["minutes"], "PLUS_MINUS": ["+/-"]},
    filled=("GAME_DATE", "PLAYER_ID", "TEAM_ID"),
)

REGULATION_MINUTES, OVERTIME_MINUTES = 5 * 48, 5 * 5
# How far a team's whole minutes can be from its true total. Nine seasons' worst is 4.
ROUNDING_MINUTES = 5
MOST_SHOTS = 200  # far above any game's; a season's totals are not a game log


def check_game_log(name: str, table: pl.DataFrame) -> pl.DataFrame:
    """The lines of those who played, each once, with `seconds`."""
    check_dates(name, table, "GAME_ID", "GAME_DATE")
    clock = pl.col("MIN").str.extract_groups(r"^(\d+(?:[.,]\d+)?)(?::(\d\d)(?::00)?)?$").struct
    minutes = clock[0].str.replace(",", ".").cast(pl.Float64, strict=False)
    table = table.filter(pl.any_horizontal(pl.col("MIN", *SHOTS).is_not_null())).with_columns(
        seconds=60 * minutes + clock[1].cast(pl.Float64, strict=False).fill_null(0)
    )
    refuse_rows(name, table, pl.col("seconds").is_null(), "MIN", "is not a number of minutes")
    for shot in SHOTS:
        wrong = ~pl.col(shot).fill_null(-1).is_between(0, MOST_SHOTS)
        refuse_rows(name, table, wrong, shot, "is not a count of one game's shots")
    table = table.unique([*GAME_LOG.schema], keep="first", maintain_order=True)
    twice = ~pl.struct("GAME_ID", "PLAYER_ID").is_first_distinct()
    refuse_rows(name, table, twice, "PLAYER_ID", "has two different lines for one game")
    return table


def read_game_log(table: pl.DataFrame) -> Batch:
    table = table.rename(str.lower).with_columns(
        source=pl.lit("game_log"),
        season=seasons(table["GAME_ID"]),
        fg2m=pl.col("fgm") - pl.col("fg3m"),
        fg2a=pl.col("fga") - pl.col("fg3a"),
    )
    sides = _sides(table)
    partial = sides.filter(~pl.col("whole"))["game_id"].unique().sort()
    players = conform(table.rename({"player_name": "name"}), PLAYERS)
    teams = conform(table.rename({"team_abbreviation": "abbreviation", "team_name": "name"}), TEAMS)
    notes = (
        f"The game logs lack some players in {partial.len():,} of their games, such as "
        f"{partial.first()!s}. Those give only their date and teams.",
    )
    return Batch(
        listings=_listings(sides),
        box_scores=conform(table.filter(~pl.col("game_id").is_in(partial.implode())), BOX_SCORES),
        players=last_known(players, "player_id", "source", "season"),
        teams=last_known(teams, "team_id", "source", "season"),
        notes=notes if partial.len() else (),
    )


def _sides(table: pl.DataFrame) -> pl.DataFrame:
    """One row per game and team. A log that was filtered or cut short must not set a score."""
    minutes, hosts = pl.col("minutes"), pl.col("hosts")
    overtimes = ((minutes.max() - REGULATION_MINUTES) / OVERTIME_MINUTES).round().clip(0)
    gap = minutes - REGULATION_MINUTES - OVERTIME_MINUTES * overtimes
    return (
        table.group_by("game_id", "team_id")
        .agg(
            pl.first("game_date", "matchup"),
            minutes=pl.sum("seconds") / 60,
            points=2 * pl.sum("fgm") + pl.sum("fg3m") + pl.sum("ftm"),
        )
        .with_columns(hosts=pl.col("matchup").str.contains(r"(?i)\bvs?\b"))
        .with_columns(
            whole=((pl.len() == 2) & (gap.abs().max() <= ROUNDING_MINUTES)).over("game_id"),
            # At a neutral site both teams are shown as visitors.
            hosts=pl.when(hosts.is_unique().over("game_id")).then(hosts),
        )
    )


def _listings(sides: pl.DataFrame) -> pl.DataFrame:
    hosts, points = pl.col("hosts"), pl.when("whole").then("points")
    games = sides.group_by("game_id").agg(
        pl.min("game_date"),
        home_team_id=pl.col("team_id").filter(hosts).first(),
        away_team_id=pl.col("team_id").filter(~hosts).first(),
        home_points=points.filter(hosts).first(),
        away_points=points.filter(~hosts).first(),
    )
    return conform(games.sort("game_id"), LISTINGS, source="game_log", finished=True)
