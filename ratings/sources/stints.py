"""A user's own table of stints: two lineups, possessions and points, from any league."""

from pathlib import Path

import polars as pl

from ..errors import RatingsError
from .tables import LINE, read_table

SPELLINGS = {"home": ["home"], "away": ["away", "visitor", "road"]}
SLOTS = range(1, 16)  # a lineup may also come as one column for each player
# The first of these that a lineup holds is what separates its players: names may hold the later
# ones, as in "Jackson, Jaren; Gilgeous-Alexander, Shai".
SEPARATORS = ["|", ";", "\n", ",", " / ", " - ", "/", " ", "-"]

LINEUP = ["{}_players", "{}_lineup", "lineup_{}", "players_{}", "{}_player_ids"]
SLOT = ["{}_{}", "{}_player_{}", "{}_p{}", "{}_player_{}_id", "{}_player_id_{}"]
NUMBERS = {
    "possessions": ["{}_poss", "possessions_{}", "poss_{}"],
    "points": ["{}_pts", "points_{}", "pts_{}"],
}


def read_stint_table(path: Path) -> pl.DataFrame:
    """The columns that the models take, and `LINE`. Players are ids if all of them are numbers."""
    # As `game`, another league's ids are not taken for the NBA's.
    schema: dict[str, type[pl.DataType]] = {"game": pl.String, "season": pl.String}
    schema |= dict.fromkeys(["seconds", "minutes", "possessions"], pl.Float64)
    aliases = {"game": ["game_id"], "possessions": ["poss"]}
    for side, words in SPELLINGS.items():
        forms = {"players": LINEUP, "team_id": ["{}_team_id", "{}_team"]} | NUMBERS
        for name, patterns in forms.items():
            schema[f"{side}_{name}"] = pl.Float64 if name in NUMBERS else pl.String
            aliases[f"{side}_{name}"] = [
                pattern.format(word) for word in words for pattern in [f"{{}}_{name}", *patterns]
            ]
        for slot in SLOTS:
            schema[f"{side}_{slot}"] = pl.String
            aliases[f"{side}_{slot}"] = [form.format(word, slot) for word in words for form in SLOT]
    table = read_table(path, schema, ["home_points", "away_points"], aliases=aliases, numbered=True)
    if table.is_empty():
        raise RatingsError(f"{path} has no stints.")
    if not table.select(pl.col("^.*possessions$")).count().sum_horizontal().item():
        raise RatingsError(f"{path} needs home_possessions and away_possessions, or possessions.")
    return table.select(
        LINE,
        "season",
        *_as_ids([_lineups(table, side, path) for side in SPELLINGS]),
        *(pl.coalesce(f"{side}_possessions", "possessions") for side in SPELLINGS),
        pl.col("^(home|away)_(points|team_id)$"),
        game_id="game",
        seconds=pl.coalesce("seconds", 60 * pl.col("minutes")),
    )


def _lineups(table: pl.DataFrame, side: str, path: Path) -> pl.Series:
    written = table[f"{side}_players"]
    if written.count():
        written = written.str.strip_chars("[]{}() -")
        # Nearly every row has the separator; a stray comma in one name does not count.
        separator = next((s for s in SEPARATORS if _in_most(written, s)), SEPARATORS[0])
        lineups = written.str.split(separator)
    elif slots := [name for slot in SLOTS if table[name := f"{side}_{slot}"].count()]:
        lineups = table.select(pl.concat_list(slots)).to_series()
    else:
        raise RatingsError(f"{path} needs {side}_players, or {side}_1, {side}_2 and so on.")
    player = pl.element().str.replace_all(r"\s+", " ").str.strip_chars(" '\"").str.normalize("NFC")
    return lineups.list.eval(player.filter(player != "")).alias(f"{side}_players")


def _in_most(written: pl.Series, separator: str) -> bool:
    return 2 * written.str.contains(separator, literal=True).sum() > written.count()


def _as_ids(lineups: list[pl.Series]) -> list[pl.Series]:
    """A spreadsheet may have written 203999 as 203999.0. Numbers like 00 and 07 stay as names."""
    number = r"^(0|[1-9][0-9]{0,17})(\.0+)?$"
    if not all(lineup.explode().unique().str.contains(number).all() for lineup in lineups):
        return lineups
    whole = pl.element().str.replace(r"\.0+$", "").cast(pl.Int64)
    return [lineup.list.eval(whole) for lineup in lineups]
