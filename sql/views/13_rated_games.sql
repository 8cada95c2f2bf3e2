-- One row per trusted regular-season game that its season's latest snapshot reaches, so that
-- lineups and ratings describe the same games. A season with no snapshot is not cut.
CREATE OR REPLACE VIEW rated_games AS
WITH reached AS (
    SELECT season, max(as_of) AS as_of FROM standing_snapshots GROUP BY season
)
SELECT game_id, season, game_date, home_team_id, away_team_id
FROM games
LEFT JOIN reached USING (season)
WHERE status = 'ok' AND season_type = 'regular' AND game_date <= coalesce(as_of, game_date);
