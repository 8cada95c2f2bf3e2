-- The forecasts of the latest $seasons seasons that have any, so that the page's cost stays level.
FROM scored_games
QUALIFY dense_rank() OVER (ORDER BY season DESC) <= $seasons
ORDER BY entry, game_id
