-- One row per season that the feed once scheduled and no longer does: while its last game is under
-- a year old, or until it is closed. $current holds the two-digit years that it schedules now.
WITH scheduled AS (
    SELECT printf('20%s-%02d', game_id[4:5], game_id[4:5]::INTEGER + 1) AS season, game_date
    FROM source.listings
    WHERE source = 'schedule' AND NOT list_contains($current::VARCHAR[], game_id[4:5])
)
SELECT season, season IN (FROM source.closed_seasons) AS closed
FROM scheduled
WHERE season >= $first AND season[:4]::INTEGER <= year($today)
GROUP BY season
HAVING max(game_date) < $today AND (NOT closed OR max(game_date) > $today - 365)
ORDER BY season
