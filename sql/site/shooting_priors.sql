-- One row per stat and span: what the current estimates are shrunk toward.
SELECT stat, span, mean FROM shooting_priors WHERE snapshot_id = $snapshot_id
