-- This season's latest snapshot at least $days old; failing that its first, if that is not today's.
SELECT old.snapshot_id, old.as_of
FROM standing_snapshots AS old
JOIN current_snapshot AS new USING (season)
WHERE old.as_of < new.as_of
ORDER BY CASE WHEN old.as_of <= new.as_of - $days::INTEGER THEN old.as_of END DESC NULLS LAST, old.as_of
LIMIT 1
