"""A page for each team: its players and its most used lineups."""

from .rows import row_by, rows, rows_by
from .writer import Site


def write(site: Site) -> None:
    data = site.data
    teams = rows(data.teams)
    rosters = rows_by(data.players.sort("minutes", "player_id", descending=True), "team_id")
    ratings = row_by(data.ratings, "player_id", "model")
    on_off = row_by(data.on_off, "player_id", "team_id")
    site.write(
        "teams/index.html",
        "site/teams.html",
        teams=teams,
        leaders=rows_by(data.players.drop_nulls("rank"), "team_id"),
    )
    for team in teams:
        site.write(
            f"teams/{team.team_id}.html",
            "site/team.html",
            team=team,
            roster=rosters[team.team_id],
            ratings=ratings,
            on_off=on_off,
            axis=data.rating_axis,
            lineups=data.lineups.of_team[team.team_id],
            lineup_axis=data.lineups.axis,
        )
