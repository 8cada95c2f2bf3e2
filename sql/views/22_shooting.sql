-- The current snapshot's rows of shooting_history, with names.
CREATE OR REPLACE VIEW shooting AS
SELECT
    coalesce(players.name, 'Player ' || player_id) AS name,
    coalesce(teams.abbreviation, team_id::VARCHAR) AS team,
    shooting_history.*,
    season,
    as_of
FROM current_snapshot
JOIN shooting_history USING (snapshot_id)
LEFT JOIN players USING (player_id)
LEFT JOIN teams USING (team_id)
ORDER BY stat, span, estimate DESC, player_id;
