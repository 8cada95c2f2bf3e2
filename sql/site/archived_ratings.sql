-- One row per snapshot, model and player, in leaderboard order, down to $worst_rank if given.
SELECT
    rating_history.*,
    coalesce(players.name, 'Player ' || player_id) AS name,
    coalesce(teams.abbreviation, team_id::VARCHAR) AS team
FROM rating_history
LEFT JOIN players USING (player_id)
LEFT JOIN teams USING (team_id)
WHERE snapshot_id BETWEEN $first AND $last AND snapshot_id IN (SELECT unnest($ids))
    AND ($worst_rank::INTEGER IS NULL OR rank <= $worst_rank)
ORDER BY rank NULLS LAST, net DESC, player_id
