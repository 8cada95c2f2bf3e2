"""A user's own table of stints: two lineups, possessions and points, from any league."""

from pathlib import Path

import polars as pl

from ...errors import RatingsError
from ..tabular.cells import NO_VALUE, to_text
from ..tabular.sheets import key
from ..tabular.tables import LINE, read_table

SIDES = {"home": ["home"], "away": ["away", "visitor", "road"]}
# Each column's headings, for a side.
LINEUP = ["{}_players", "{}_lineup", "{}_player_ids", "lineup_{}", "players_{}"]
SLOT = ["{}_{}", "{}_player_{}", "{}_p{}", "{}_player_{}_id", "{}_player_id_{}"]
SIDE_COLUMNS = {
    "possessions": (pl.Float64, ["{}_possessions", "{}_poss", "possessions_{}", "poss_{}"]),
    "points": (pl.Float64, ["{}_points", "{}_pts", "points_{}", "pts_{}"]),
    "team_id": (pl.String, ["{}_team_id", "{}_team"]),
}
SLOTS = range(1, 16)
# The first of these that most lineups hold is what separates their players. Names may hold the
# later ones, as in "Jackson, Jaren; Gilgeous-Alexander, Shai".
SEPARATORS = ["|", ";", "\n", ",", " - ", "/", " ", "-"]


def read_stint_table(path: Path) -> pl.DataFrame:
    """The columns that the models take, and `LINE`. Players are ids if all of them are numbers."""
    # As `game`, another league's ids are not taken for the NBA's.
    schema: dict[str, type[pl.DataType]] = {"game": pl.String, "season": pl.String}
    schema |= dict.fromkeys(["seconds", "minutes", "possessions"], pl.Float64)
    aliases = {"game": ["game_id"], "possessions": ["poss"]}
    for side in SIDES:
        for name, (dtype, headings) in SIDE_COLUMNS.items():
            schema[f"{side}_{name}"], aliases[f"{side}_{name}"] = dtype, _spelled(headings, side)
    required = ["home_points", "away_points"]
    table = read_table(path, schema, required, aliases=aliases, keep_others=True, numbered=True)
    if table.is_empty():
        raise RatingsError(f"{path} has no stints.")
    if not any(table[name].count() for name in schema if name.endswith("possessions")):
        raise RatingsError(f"{path} needs home_possessions and away_possessions, or possessions.")
    return table.select(
        LINE,
        "season",
        *_as_ids([_lineups(table, side, path) for side in SIDES]),
        *(pl.coalesce(f"{side}_possessions", "possessions") for side in SIDES),
        pl.col("^(home|away)_(points|team_id)$"),
        game_id="game",
        seconds=pl.coalesce("seconds", 60 * pl.col("minutes")),
    )


def _spelled(headings: list[str], side: str, slot: int = 0) -> list[str]:
    return [key(heading.format(word, slot)) for word in SIDES[side] for heading in headings]


def _lineups(table: pl.DataFrame, side: str, path: Path) -> pl.Series:
    """From a column of lists or of text, or else from a column for each player."""
    columns = {key(column.name): column for column in table}

    def first_of(headings: list[str]) -> list[pl.Series]:
        return [columns[heading] for heading in headings if heading in columns][:1]

    if whole := first_of(_spelled(LINEUP, side)):
        lineups = whole[0] if whole[0].dtype in (pl.List, pl.Array) else _split(whole[0])
    elif slots := [column for slot in SLOTS for column in first_of(_spelled(SLOT, side, slot))]:
        lineups = pl.select(pl.concat_list(to_text(slot, NO_VALUE) for slot in slots)).to_series()
    else:
        raise RatingsError(f"{path} needs {side}_players, or {side}_1, {side}_2 and so on.")
    # One player must not become two because of how a space or an apostrophe was typed.
    spaced = pl.element().str.replace_all(r"[\s\p{Cc}]+", " ")
    player = spaced.str.replace_all("’", "'").str.strip_chars(" '\"")
    lineups = lineups.cast(pl.List(pl.String)).list.eval(player)
    return lineups.list.filter(pl.element() != "").alias(f"{side}_players")


def _split(column: pl.Series) -> pl.Series:
    written = to_text(column, NO_VALUE).str.strip_chars("[]{}() -")
    for separator in SEPARATORS:
        if 2 * written.str.contains(separator, literal=True).sum() > written.count():
            return written.str.split(separator)
    return written.str.split(SEPARATORS[0])


def _as_ids(lineups: list[pl.Series]) -> list[pl.Series]:
    """A spreadsheet may have written 203999 as 203999.0. Numbers like 00 and 07 stay as names."""
    number = r"^(0|[1-9][0-9]{0,17})(\.0+)?$"
    if not all(lineup.explode().unique().str.contains(number).all() for lineup in lineups):
        return lineups
    whole = pl.element().str.replace(r"\.0+$", "").cast(pl.Int64)
    return [lineup.list.eval(whole) for lineup in lineups]
