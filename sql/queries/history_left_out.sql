SELECT game_id, season, season_type, game_date, home_team_id, away_team_id
FROM games
WHERE status <> 'ok' AND season BETWEEN $first AND $last
ORDER BY game_date, game_id
