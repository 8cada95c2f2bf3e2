-- One row per snapshot, oldest date first, with its place in the archive.
WITH first_days AS (
    SELECT season, min(game_date) AS season_began
    FROM games
    WHERE season_type = 'regular'
    GROUP BY season
)
SELECT
    snapshots.*,
    season_began,
    'archive/' || as_of || '-v' || version || '.html' AS page,
    winner IS NOT NULL AS is_preferred,
    is_preferred
        AND as_of = max(as_of) OVER (PARTITION BY season)
        AND season < max(season) OVER () AS ends_past_season
FROM snapshots
LEFT JOIN (SELECT snapshot_id AS winner FROM standing_snapshots) ON winner = snapshot_id
LEFT JOIN first_days USING (season)
ORDER BY as_of, version
