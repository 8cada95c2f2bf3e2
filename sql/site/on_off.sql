-- One row per team and player of a season.
SELECT * FROM on_off WHERE season = $season ORDER BY player_id, minutes DESC
