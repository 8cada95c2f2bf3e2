"""How ratings and shooting are worded in a table or Markdown."""

from collections.abc import Iterator

from ratings.publish import cautions
from ratings.publish import formats as f
from ratings.publish.labels import MODELS

from .output import Record, Wording

SHOTS = {"fg3": "3P", "fg2": "2P", "ft": "FT"}

RATING: Wording = {
    "Net": lambda r: f.signed(r["net"]),
    "95% interval": lambda r: f.signed_range(r["net_low"], r["net_high"]),
    "Offense": lambda r: f.signed(r["offense"]),
    "Defense": lambda r: f.signed(r["defense"]),
    "Rank range": lambda r: f.whole_range(r["rank_low"], r["rank_high"]),
    "Possessions": lambda r: f.whole(r["possessions"]),
}
FORECAST_PARTS: Wording = {
    "Prior part": lambda r: f.signed(r["from_prior"]),
    "Court part": lambda r: f.signed(r["from_court"]),
    "Wins over repl.": lambda r: f.signed(r["wins_above_replacement"]),
}
SHOOTING: Wording = {
    "Shot": lambda r: SHOTS[r["stat"]],
    "Span": lambda r: r["span"].replace("_", " "),
    "Made": lambda r: f"{r['made']}/{r['attempts']}",
    "Raw": lambda r: f.percent(r["raw"]),
    "Estimate": lambda r: f.percent(r["estimate"]),
    "95% interval": lambda r: f.percent_range(r["low"], r["high"]),
}
PROJECTIONS: Wording = {
    "Shot": SHOOTING["Shot"],
    "Rest of season": lambda r: f.percent(r["rest_percentage"]),
    "95% interval": lambda r: f.percent_range(r["rest_low"], r["rest_high"]),
    "Season makes": lambda r: f.whole(r["total_made"]),
    "95% range": lambda r: f.whole_range(r["total_low"], r["total_high"]),
    "At this pace": lambda r: f.whole(r["pace_made"]),
}


def heading(
    subject: str, snapshot: Record, rows: list[Record], *, pair: bool = False
) -> Iterator[str]:
    """What `rows` are and which games made them, then the cautions that their models need."""
    league = "Simulated league, " if snapshot["simulated"] else ""
    games = f.counted(snapshot["games"], "game")
    if snapshot["games_left_out"]:
        games += f", {snapshot['games_left_out']:,} left out"
    through = f"{snapshot['season']} through {f.long_date(snapshot['as_of'])}"
    yield f"{subject}, points per 100 possessions. {league}{through} ({games})."
    shown = {row["model"] for row in rows}
    for model in (model for model in MODELS if model.key in shown):
        if off_centre := model.off_centre_pair if pair else model.off_centre:
            yield off_centre
        if model.when_early and snapshot["games"] < cautions.EARLY_SEASON_GAMES:
            yield model.when_early
        if model.uses_optional_inputs and snapshot["inputs_lacked"]:
            yield f"The {model.key} was made without {', '.join(snapshot['inputs_lacked'])}."
