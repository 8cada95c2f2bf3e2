-- One row per player in any snapshot, with the last one made that rates him.
SELECT player_id, coalesce(name, 'Player ' || player_id) AS name, snapshot_id
FROM (SELECT player_id, max(snapshot_id) AS snapshot_id FROM rating_history GROUP BY player_id)
LEFT JOIN players USING (player_id)
