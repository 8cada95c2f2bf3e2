-- One row per regular season, team and player. Off court is the rest of that team's season.
CREATE OR REPLACE VIEW on_off AS
WITH on_court AS (
    SELECT
        season,
        team_id,
        player_id,
        sum(seconds) AS seconds,
        sum(offensive_possessions) AS own,
        sum(defensive_possessions) AS theirs,
        sum(points_for) AS scored,
        sum(points_against) AS allowed
    FROM player_games
    JOIN rated_games USING (game_id)
    GROUP BY season, team_id, player_id
),
-- Five players share every possession, so a fifth of their sum is the team's.
off_court AS (
    SELECT
        *,
        sum(own) OVER team / 5 - own AS off_own,
        sum(theirs) OVER team / 5 - theirs AS off_theirs,
        sum(scored) OVER team / 5 - scored AS off_scored,
        sum(allowed) OVER team / 5 - allowed AS off_allowed
    FROM on_court
    WINDOW team AS (PARTITION BY season, team_id)
)
SELECT
    season,
    team_id,
    abbreviation AS team,
    player_id,
    players.name,
    seconds / 60 AS minutes,
    (scored - allowed)::INTEGER AS plus_minus,
    (own + theirs) / 2 AS on_possessions,
    (off_own + off_theirs) / 2 AS off_possessions,
    net_per_100(scored, own, allowed, theirs) AS on_net,
    net_per_100(off_scored, off_own, off_allowed, off_theirs) AS off_net,
    on_net - off_net AS difference
FROM off_court
LEFT JOIN players USING (player_id)
LEFT JOIN teams USING (team_id);
