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

-- Half the width of its 95% interval, from the luck of the possessions: one's points have a
-- standard deviation of 1.18.
CREATE OR REPLACE MACRO net_half_width(own_possessions, their_possessions) AS
1.96 * 118 * sqrt(1 / nullif(own_possessions, 0) + 1 / nullif(their_possessions, 0));

-- One row per player and rated game of his time with a team: from his first game for it to his
-- last, or to the last before he played for another.
CREATE OR REPLACE VIEW player_team_games AS
WITH played AS (
    SELECT
        season, team_id, player_id, game_date,
        row_number() OVER (PARTITION BY season, player_id ORDER BY game_date)
            - row_number() OVER (PARTITION BY season, player_id, team_id ORDER BY game_date) AS spell
    FROM player_games
    JOIN rated_games USING (game_id)
),
spells AS (
    SELECT season, team_id, player_id, min(game_date) AS first_date, max(game_date) AS last_date
    FROM played
    GROUP BY season, team_id, player_id, spell
)
SELECT season, team_id, player_id, game_id, game_date
FROM spells
JOIN (SELECT *, unnest([home_team_id, away_team_id]) AS team_id FROM rated_games) AS teams_games
    USING (season, team_id)
WHERE game_date BETWEEN first_date AND last_date;
