-- Changes since the latest snapshot at least that many days old; with 0, since the last version.
CREATE OR REPLACE MACRO movers(days_back) AS TABLE
SELECT * FROM changes(
    (
        SELECT old.snapshot_id
        FROM snapshots AS old, current_snapshot AS new
        WHERE old.as_of <= new.as_of - days_back::INTEGER AND old.snapshot_id <> new.snapshot_id
            AND old.as_of IN (SELECT as_of FROM standing_snapshots)
        ORDER BY old.as_of DESC, old.kind = 'published' DESC, old.version DESC
        LIMIT 1
    ),
    (SELECT snapshot_id FROM current_snapshot)
);
