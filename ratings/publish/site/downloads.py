"""The public views as CSV, JSON and Parquet."""

from ..spreadsheets import for_spreadsheets
from .writer import Site

# Each is a view, and the attribute of `SiteData` that holds it.
TABLES = {
    "leaderboard": "Every player's ratings, intervals and ranks, for each model",
    "shooting": "Shooting ability, and raw and shrunk percentages, for each stat and span",
    "streaks": "Recent shooting, against each player's ability from before it",
    "projections": "Rest-of-season shooting, and season totals beside the current pace",
}


def write(site: Site) -> None:
    for name in TABLES:
        table = getattr(site.data, name).with_columns(simulated=site.data.simulated)
        for_spreadsheets(table).write_csv(site.path(f"downloads/{name}.csv"))
        table.write_json(site.path(f"downloads/{name}.json"))
        table.write_parquet(site.path(f"downloads/{name}.parquet"))
