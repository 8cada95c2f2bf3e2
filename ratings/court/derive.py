"""From canonical events to stints, player lines and a verdict on each game."""

import polars as pl

from .lineups import follow_lineups, list_spans, mark_segments
from .order import in_order
from .player_lines import count_plays, time_on_court
from .plays import look_up, number_plays
from .possessions import find_possessions, mark_rebounds
from .reconcile import find_mismatches
from .roster import build_roster, take_seats
from .starters import find_starters
from .stints import build_stints
from .tables import MISMATCHES, PLAYER_GAMES, STINTS, VERDICTS, Derived


def derive(
    games: pl.DataFrame, events: pl.DataFrame, box_scores: pl.DataFrame, starters: pl.DataFrame
) -> Derived:
    games = games.sort("game_id").with_row_index("game")
    official, starters = _with_sides(box_scores, games), _with_sides(starters, games)
    plays = in_order(number_plays(games, events))
    roster = build_roster(plays, pl.concat([official, starters], how="diagonal_relaxed"))
    roster = roster.join(
        official.select(
            "game", "player_id", official_starter="starter", official_seconds="seconds"
        ),
        on=["game", "player_id"],
        how="left",
        maintain_order="left",
    )
    plays = mark_rebounds(mark_segments(take_seats(plays, roster)))
    spans = list_spans(plays)
    corrections = starters.join(spans, on=["game", "period"]).join(roster, on=["game", "player_id"])
    segments = follow_lineups(
        plays, spans, roster, find_starters(plays, spans, roster, corrections)
    )
    bad = segments.filter(
        ~pl.col("whole"),
        (pl.col("seconds") > 0)
        | pl.col("segment").is_in(plays.filter(pl.col("made").is_not_null())["segment"].implode()),
    )
    problems = bad.group_by("game").agg(
        problem=pl.format(
            "Period {} lacks five a side at {}", pl.col("period").first(), pl.col("clock").first()
        )
    )
    stints = build_stints(
        plays,
        segments.filter("whole").join(problems, on="game", how="anti", maintain_order="left"),
        find_possessions(plays),
        roster,
    )
    lines = count_plays(plays, roster).join(
        time_on_court(stints), on="seat", how="left", maintain_order="left"
    )
    lines = lines.with_columns(
        team_id=pl.when("home")
        .then(look_up(games["home_team_id"], "game"))
        .otherwise(look_up(games["away_team_id"], "game"))
    )
    points = plays.group_by("game").agg(
        home_points=(pl.col("points") * pl.col("home")).sum(),
        away_points=(pl.col("points") * ~pl.col("home")).sum(),
    )
    verdicts = (
        games.select("game")
        .join(problems, on="game", how="left")
        .join(points, on="game", how="left")
        .with_columns(
            status=pl.when(pl.col("problem").is_null())
            .then(pl.lit("ok"))
            .otherwise(pl.lit("quarantined"))
        )
    )

    def publish(frame: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
        named = frame.with_columns(game_id=look_up(games["game_id"], "game"))
        return named.select(schema.names()).cast(schema)

    return Derived(
        publish(verdicts, VERDICTS),
        publish(stints, STINTS),
        publish(lines, PLAYER_GAMES),
        publish(find_mismatches(lines, official), MISMATCHES),
    )


def _with_sides(rows: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Add `game` and `home` to rows that name a game and a team."""
    team = pl.col("team_id")
    return rows.join(games, on="game_id", maintain_order="left").select(
        *rows.columns,
        "game",
        home=pl.when(team == pl.col("home_team_id"))
        .then(True)
        .when(team == pl.col("away_team_id"))
        .then(False),
    )
