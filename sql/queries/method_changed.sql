-- Whether this season's snapshots, from the last one on or before $since, differ in some method.
WITH season AS (
    SELECT snapshot_id, snapshots.as_of FROM snapshots JOIN (SELECT season FROM current_snapshot) USING (season)
)
SELECT count(DISTINCT (model, method)) > count(DISTINCT model)
FROM source.methods
JOIN season USING (snapshot_id)
WHERE as_of >= (SELECT coalesce(max(as_of), $since) FROM season WHERE as_of <= $since)
