-- One row per stat and span: what the current estimates are shrunk toward.
SELECT stat, span, mean FROM shooting_priors JOIN current_snapshot USING (snapshot_id)
