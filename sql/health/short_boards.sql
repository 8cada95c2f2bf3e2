-- One row per past season whose last snapshot lacks games that have been stored since, with the
-- date of its last game. A season that was only ever replayed is left as it is.
WITH stored AS (
    SELECT season, count(*) AS games, max(game_date) AS last_day
    FROM games
    WHERE status = 'ok' AND season_type = 'regular' AND game_date <= $day
    GROUP BY season
),
boards AS (
    SELECT season, arg_max(games, as_of) AS games
    FROM standing_snapshots
    GROUP BY season
    HAVING bool_or(kind = 'published')
)
SELECT last_day
FROM stored
JOIN boards USING (season)
WHERE stored.games > boards.games AND season < (SELECT max(season) FROM stored)
ORDER BY season
