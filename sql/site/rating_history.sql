-- One row per snapshot, model and player. The range lets DuckDB skip other seasons' blocks.
SELECT snapshot_id, model, player_id, net, net_low AS low, net_high AS high
FROM rating_history
WHERE snapshot_id BETWEEN $first AND $last AND snapshot_id IN (SELECT unnest($ids))
