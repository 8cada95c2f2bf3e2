-- One row per lineup that is among a team's 15 most used or a player's 5, most used first.
WITH ordered AS MATERIALIZED (
    SELECT
        *,
        row_number() OVER (ORDER BY minutes DESC, team_id, players) AS place
    FROM lineups
    WHERE season = $season AND estimate IS NOT NULL
),
of_teams AS (
    SELECT unnest(min(place, 15)) AS place FROM ordered GROUP BY team_id
),
of_players AS (
    SELECT player_id, unnest(min(place, 5)) AS place
    FROM (SELECT place, unnest(players) AS player_id FROM ordered)
    GROUP BY player_id
)
SELECT
    ordered.*,
    place IN (FROM of_teams) AS among_teams_most_used,
    coalesce(player_ids, []) AS among_most_used_of
FROM ordered
LEFT JOIN (SELECT place, list(player_id) AS player_ids FROM of_players GROUP BY place) USING (place)
WHERE among_teams_most_used OR player_ids IS NOT NULL
ORDER BY place
