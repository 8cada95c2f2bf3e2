"""Every kind of table that can be imported. To add a source, add it to `KINDS`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain

import polars as pl

from .batch import Batch
from .formats import actions, game_logs, lists, spreadsheet_damage, v2
from .messages import unsupported
from .tabular.sheets import Sheet, key
from .tabular.tables import Layout


@dataclass(frozen=True, eq=False)
class Kind:
    signs: Sequence[str]  # any two of these headings mark a table as this kind
    layout: Layout
    read: Callable[[pl.DataFrame], Batch]  # gets the rows of many files at once
    check: Callable[[str, pl.DataFrame], pl.DataFrame] | None = None  # gets one file's rows
    game: str | None = None  # the column of game ids

    def fits(self, sheet: Sheet, headings: set[str]) -> bool:
        """By its signs, or by having all that this kind requires and nothing foreign to it."""
        spellings = self.layout.spellings
        if sum(not headings.isdisjoint(spellings.get(s, [key(s)])) for s in self.signs) >= 2:
            return True
        return (
            len(headings) >= 2 and headings <= self.layout.keys and not self.layout.missing(sheet)
        )


# The first that fits is taken, so a kind goes above any whose columns it also has.
KINDS = (
    Kind(
        signs=("EVENTMSGTYPE", "EVENTMSGACTIONTYPE", "PCTIMESTRING"),
        layout=Layout(v2.COLUMNS, v2.REQUIRED),
        read=v2.read_v2,
        check=spreadsheet_damage.repair_v2,
        game="GAME_ID",
    ),
    Kind(
        signs=("actionNumber", "actionType", "subType", "clock"),
        layout=Layout(actions.ACTIONS, actions.REQUIRED),
        read=actions.read_actions,
        check=spreadsheet_damage.repair_actions,
        game="gameId",
    ),
    Kind(
        signs=("PLAYER_ID", "MATCHUP"),
        layout=game_logs.GAME_LOG,
        read=game_logs.read_game_log,
        check=game_logs.check_game_log,
        game="GAME_ID",
    ),
    Kind(
        signs=("game_id", "game_date"),
        layout=lists.GAME_LIST,
        read=lists.read_game_list,
        check=lists.check_game_list,
        game="game_id",
    ),
    Kind(
        signs=("SEASON", "ROUND_PICK", "OVERALL_PICK"),
        layout=lists.DRAFT_LIST,
        read=lists.read_draft_list,
    ),
    Kind(
        signs=("player_id", "birth_date", "draft_year", "draft_pick", "DISPLAY_FIRST_LAST"),
        layout=lists.PLAYER_LIST,
        read=lists.read_player_list,
    ),
)
# Formats that look like ours, by sets of headings that only they have.
UNSUPPORTED = {
    "PlayByPlayV3": [{"actionid"}, {"actiontype", "location"}],
    "ESPN data": [{"gameplaynumber"}, {"athleteid"}, {"athleteid1"}, {"typetext"}, {"homeuid"}],
}
HEADINGS = {key(sign) for kind in KINDS for sign in kind.signs}.union(
    *(kind.layout.keys for kind in KINDS), *chain(*UNSUPPORTED.values())
)


def kind_of(sheet: Sheet) -> Kind | None:
    headings = {key(heading) for heading in sheet.header} - {"", "unnamed0"}
    for name, marks in UNSUPPORTED.items():
        if any(mark <= headings for mark in marks):
            raise unsupported(sheet.name, name)
    return next((kind for kind in KINDS if kind.fits(sheet, headings)), None)
