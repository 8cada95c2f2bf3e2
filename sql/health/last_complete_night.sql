-- When the last complete nightly run began, or else the first that was tried. Null if the home has
-- never followed the feed. A run after $now was recorded by a wrong clock.
SELECT coalesce(max(started_at) FILTER (outcome = 'ok' AND started_at <= $now), min(started_at))
FROM runs
WHERE job = 'run' AND options IS NULL
