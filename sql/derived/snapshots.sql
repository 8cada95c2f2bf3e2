-- snapshots: one row per snapshot_id. Versions count from 1 for each date.
INSERT INTO snapshots BY NAME
SELECT
    coalesce(max(snapshot_id), 0) + 1 AS snapshot_id,
    count(*) FILTER (snapshots.as_of = $as_of::DATE) + 1 AS version,
    $as_of::DATE AS as_of,
    $season AS season,
    $kind AS kind,
    $created_at AS created_at,
    $games AS games,
    $games_left_out AS games_left_out,
    $qualifying_minutes AS qualifying_minutes,
    $inputs_lacked AS inputs_lacked,
    $input_digest AS input_digest,
    $settings AS settings,
    $penalty AS penalty,
    $tuning_id AS tuning_id,
    $seed AS seed,
    $code_version AS code_version
FROM snapshots
RETURNING snapshot_id
