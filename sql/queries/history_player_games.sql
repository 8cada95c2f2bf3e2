SELECT player_games.*, season, season_type, game_date
FROM player_games
JOIN games USING (game_id)
WHERE season BETWEEN $first AND $last
ORDER BY game_date, game_id, player_id
