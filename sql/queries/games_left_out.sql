-- One row per game that is not `ok`, newest first: of one season, or of all if $season is null.
SELECT
    game_id,
    game_date,
    season_type,
    away.abbreviation || ' at ' || home.abbreviation AS matchup,
    status,
    problem
FROM games
LEFT JOIN teams AS home ON home.team_id = home_team_id
LEFT JOIN teams AS away ON away.team_id = away_team_id
WHERE status <> 'ok' AND season = coalesce($season::VARCHAR, season)
ORDER BY game_date DESC NULLS LAST, game_id DESC
