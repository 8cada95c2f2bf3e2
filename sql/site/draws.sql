-- One row per model and player: the current snapshot's draws of his net rating.
SELECT model, player_id, net FROM rating_draws WHERE snapshot_id = $snapshot_id
