-- One row per job: its latest run, newest first. After `run` with options, the latest without too.
SELECT job, options, started_at, outcome, message
FROM runs
WINDOW jobs AS (PARTITION BY job)
QUALIFY run_id IN (max(run_id) OVER jobs, max(run_id) FILTER (options IS NULL) OVER jobs)
ORDER BY run_id DESC
