-- One row per model and ranked player, largest change first.
SELECT * FROM movers($days) WHERE rank IS NOT NULL ORDER BY abs(change) DESC, player_id
