"""The words for each model, shooting stat and span, in the order that they are shown."""

from dataclasses import dataclass

from . import cautions


@dataclass(frozen=True)
class Model:
    key: str
    label: str
    title: str
    about: str
    page: str
    markdown: str
    # Further columns of `leaderboard` to show, each with a heading in two lines, and their note.
    extras: tuple[tuple[str, str, str], ...] = ()
    note: str = ""
    # Whether the snapshot's `inputs_lacked` are this model's.
    uses_optional_inputs: bool = False
    # A warning for the first weeks of a season.
    when_early: str = ""
    # Why an estimate is not in the middle of its interval: for a player, and for two compared.
    off_centre: str = ""
    off_centre_pair: str = ""


MODELS = (
    Model(
        key="rapm",
        label="RAPM",
        title="Season impact",
        about="Points each player has added per 100 possessions this season, allowing for his "
        "teammates and opponents: regularised adjusted plus-minus, or RAPM.",
        page="index.html",
        markdown="leaderboard.md",
        when_early=cautions.EARLY,
        off_centre=cautions.OFF_CENTRE,
        off_centre_pair=cautions.OFF_CENTRE_PAIR,
    ),
    Model(
        key="forecast",
        label="Forecast",
        title="Current ability",
        about="Our best estimate of how good each player is today, in points per 100 possessions. "
        "It adds the box score and earlier seasons to this season's plus-minus.",
        page="forecast.html",
        markdown="forecast.md",
        extras=(
            ("from_prior", "Prior", "part"),
            ("from_court", "Court", "part"),
            ("wins_above_replacement", "Wins", "over repl."),
        ),
        note="Net is also the sum of a prior part, from the box score, playing time, age and "
        "draft pick, and a court part, from plus-minus. Wins are those added this season over a "
        "replacement player.",
        uses_optional_inputs=True,
    ),
)

STATS = {"fg3": "Three-pointers", "fg2": "Two-pointers", "ft": "Free throws"}

SPANS = {
    "season": "Season",
    "last_30_days": "Last 30 days",
    "last_10_games": "Last 10 games",
    "forecast": "Forecast",
}
