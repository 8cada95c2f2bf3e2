-- One row per game_id and entry: what a stored snapshot implied, beside the result as it now stands.
CREATE OR REPLACE VIEW scored_games AS
SELECT
    game_id, season, game_date, home_team_id, away_team_id, home_points, away_points,
    entry, predicted, before_tip_off, snapshot_id
FROM game_forecasts
JOIN games USING (game_id)
WHERE status = 'ok';
