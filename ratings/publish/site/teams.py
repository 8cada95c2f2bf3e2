"""A page for each team: its players and its most used lineups."""

from .rows import row_by, rows, rows_by
from .writer import Site


def write(site: Site) -> None:
    data = site.data
    teams = rows(data.teams)
    ratings = row_by(data.ratings, "player_id", "model")
    on_off = row_by(data.on_off, "player_id", "team_id")
    there = data.players.join(data.on_off, on=["player_id", "team_id"], how="left", suffix="_there")
    rosters = rows_by(
        there.sort("minutes_there", "player_id", descending=True, nulls_last=True), "team_id"
    )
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
