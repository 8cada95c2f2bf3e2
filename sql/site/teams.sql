-- One row per team that has ever had a game stored.
SELECT
    team_id,
    coalesce(abbreviation, team_id::VARCHAR) AS abbreviation,
    coalesce(name, 'Team ' || team_id) AS name
FROM (SELECT home_team_id AS team_id FROM games UNION SELECT away_team_id FROM games)
LEFT JOIN teams USING (team_id)
WHERE team_id IS NOT NULL
ORDER BY name, team_id
