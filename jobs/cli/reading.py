"""The commands that read the published database.

CSV and JSON carry the views' own columns. A table or Markdown is worded for reading.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ratings.errors import RatingsError
from ratings.publish import formats as f

from .histogram import histogram
from .options import Format, FormatOption, home_of
from .output import show

if TYPE_CHECKING:
    from ratings.warehouse.connection import Connection

Record = dict[str, Any]
Wording = Mapping[str, Callable[[Record], object]]
Model = Annotated[str, typer.Option(metavar="NAME", help="rapm or forecast.")]
Name = Annotated[str, typer.Argument(metavar="NAME", help="A name, a part of one, or an id.")]

RATING: Wording = {
    "Net": lambda r: f.signed(r["net"]),
    "95% interval": lambda r: f.signed_range(r["net_low"], r["net_high"]),
    "Offense": lambda r: f.signed(r["offense"]),
    "Defense": lambda r: f.signed(r["defense"]),
    "Rank range": lambda r: f.whole_range(r["rank_low"], r["rank_high"]),
    "Possessions": lambda r: f.whole(r["possessions"]),
}
SHOOTING: Wording = {
    "Shot": lambda r: {"fg3": "3P", "fg2": "2P", "ft": "FT"}[r["stat"]],
    "Span": lambda r: r["span"].replace("_", " "),
    "Made": lambda r: f"{r['made']}/{r['attempts']}",
    "Raw": lambda r: f.percent(r["raw"]),
    "Estimate": lambda r: f.percent(r["estimate"]),
    "95% interval": lambda r: f.percent_range(r["low"], r["high"]),
}


def top(
    ctx: typer.Context,
    model: Model = "rapm",
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, max=10**6, help="Rows.")] = 25,
    team: Annotated[str | None, typer.Option(metavar="ABC", help="One team's players.")] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """The leaderboard, with intervals and rank ranges."""
    with _published(ctx) as con:
        heading = _heading(con)
        rows = _of_model(_records(con, "FROM leaderboard"), model)
    if team:
        teams = sorted({row["team"] for row in rows})
        if team.upper() not in teams:
            raise RatingsError(f"There is no team {team!r}. Choose from {', '.join(teams)}.")
        rows = [row for row in rows if row["team"] == team.upper()]
    wording: Wording = {
        "Rank": lambda r: r["rank"],
        "Player": lambda r: r["name"],
        "Team": lambda r: r["team"],
    }
    _say(f"{model}, points per 100 possessions. {heading}\n", format)
    _show(rows[:limit], {**wording, **RATING}, format)


def player(ctx: typer.Context, name: Name, format: FormatOption = Format.TABLE) -> None:
    """One player's ratings and shooting."""
    with _published(ctx) as con:
        heading = _heading(con)
        player_id = _rated_player(con, name)
        ratings = _records(con, "FROM leaderboard WHERE player_id = $id", id=player_id)
        shooting = _records(con, "FROM shooting WHERE player_id = $id", id=player_id)
    _say(f"{ratings[0]['name']}, {ratings[0]['team']}. {heading}\n", format)
    _show(ratings, {"Model": lambda r: r["model"], "Rank": lambda r: r["rank"], **RATING}, format)
    if format in (Format.TABLE, Format.MARKDOWN):
        typer.echo()
        _show(shooting, SHOOTING, format)


def compare(
    ctx: typer.Context,
    first: Name,
    second: Name,
    model: Model = "rapm",
    format: FormatOption = Format.TABLE,
) -> None:
    """The difference between two players, and the chance that the first is better."""
    with _published(ctx) as con:
        heading = _heading(con)
        pair = {"a": _rated_player(con, first), "b": _rated_player(con, second)}
        if pair["a"] == pair["b"]:
            raise RatingsError(f"{first!r} and {second!r} are the same player.")
        [row] = _of_model(_records(con, "FROM compare($a, $b)", **pair), model)
        draws = _of_model(_records(con, "FROM compare_draws($a, $b)", **pair), model)
    wording: Wording = {
        row["first_name"]: lambda r: f.signed(r["first_net"]),
        f"{row['second_name']} ": lambda r: f.signed(r["second_net"]),
        "Difference": lambda r: f.signed(r["difference"]),
        "95% interval": lambda r: f.signed_range(r["low"], r["high"]),
    }
    _say(f"{model}, points per 100 possessions. {heading}\n", format)
    _show([row], wording, format)
    chance = f.chance(row["chance_first_better"])
    _say(f"\nChance that {row['first_name']} is better: {chance}.", format)
    if format is Format.TABLE:
        typer.echo(f"\nThe difference in {len(draws):,} joint draws:")
        typer.echo(histogram([draw["difference"] for draw in draws]))


def sql(
    ctx: typer.Context,
    query: Annotated[str, typer.Argument(metavar="QUERY")],
    format: FormatOption = Format.TABLE,
) -> None:
    """Run a query on the published database, read-only."""
    with _published(ctx) as con:
        answer = con.execute(query)
        if answer is not None and answer.description:
            columns = [column[0] for column in answer.description]
            show(columns, chain.from_iterable(iter(lambda: answer.fetchmany(10_000), [])), format)


@contextmanager
def _published(ctx: typer.Context) -> Iterator["Connection"]:
    import duckdb

    from ratings.warehouse.connection import open_published

    with open_published(home_of(ctx).database) as con:
        try:
            yield con
        except duckdb.Error as error:
            raise RatingsError(str(error).removeprefix("Invalid Input Error: ")) from error


def _records(con: "Connection", query: str, **parameters: object) -> list[Record]:
    from ratings.warehouse.connection import rows

    return rows(con, query, **parameters)


def _heading(con: "Connection") -> str:
    snapshots = _records(con, "FROM current_snapshot, league")
    if not snapshots:
        raise RatingsError("Nothing has been rated yet. Load some games, then `ratings run`.")
    [now] = snapshots
    league = "Simulated league, " if now["simulated"] else ""
    lacking = f", {now['games_left_out']:,} left out" if now["games_left_out"] else ""
    games = f.counted(now["games"], "game")
    return f"{league}{now['season']} through {f.long_date(now['as_of'])} ({games}{lacking})."


def _rated_player(con: "Connection", name: str) -> int:
    [found] = _records(
        con,
        "SELECT player_id, name, player_id IN (SELECT player_id FROM rating_draws) AS rated "
        "FROM players WHERE player_id = player_named($name)",
        name=name,
    )
    if not found["rated"]:
        raise RatingsError(
            f"{found['name']} has not played in the season being rated. For earlier ones: "
            f'ratings sql "FROM player_history({found["player_id"]})"'
        )
    return int(found["player_id"])


def _of_model(rows: list[Record], model: str) -> list[Record]:
    models = sorted({row["model"] for row in rows})
    if model.lower() not in models:
        raise RatingsError(f"There is no model {model!r}. Choose from {', '.join(models)}.")
    return [row for row in rows if row["model"] == model.lower()]


def _show(rows: list[Record], wording: Wording, format: Format) -> None:
    if format in (Format.CSV, Format.JSON):
        show(list(rows[0]), [list(row.values()) for row in rows], format)
    else:
        show(list(wording), [[word(row) for word in wording.values()] for row in rows], format)


def _say(text: str, format: Format) -> None:
    """Prose goes with tables, never into data."""
    if format in (Format.TABLE, Format.MARKDOWN):
        clean = f.markdown_text if format is Format.MARKDOWN else f.one_line
        typer.echo("\n".join(map(clean, text.split("\n"))))
