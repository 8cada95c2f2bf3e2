-- One row per job: its latest run, and since when it has gone without a complete one.
SELECT
    job,
    started_at,
    outcome,
    message,
    coalesce(
        max(started_at) FILTER (outcome = 'ok') OVER jobs, min(started_at) OVER jobs
    ) AS waiting_since
FROM runs
WINDOW jobs AS (PARTITION BY job)
QUALIFY run_id = max(run_id) OVER jobs
ORDER BY run_id DESC
