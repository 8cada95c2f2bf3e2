-- One row per rated stint and team: the stint from that team's side.
CREATE OR REPLACE VIEW team_stints AS
SELECT
    season, game_date, game_id, period, stint,
    home_team_id AS team_id,
    home_players AS players,
    seconds,
    home_possessions AS offensive_possessions,
    away_possessions AS defensive_possessions,
    stints.home_points AS points_for,
    stints.away_points AS points_against
FROM stints
JOIN rated_games USING (game_id)
UNION ALL
SELECT
    season, game_date, game_id, period, stint,
    away_team_id, away_players, seconds,
    away_possessions, home_possessions, stints.away_points, stints.home_points
FROM stints
JOIN rated_games USING (game_id);

-- Points scored per 100 possessions less points allowed per 100; null without both.
CREATE OR REPLACE MACRO net_per_100(scored, own_possessions, allowed, their_possessions) AS
100 * (scored / nullif(own_possessions, 0) - allowed / nullif(their_possessions, 0));
