-- One row per season stored, newest first.
SELECT
    season,
    count(*) FILTER (status = 'ok') AS ok,
    count(*) FILTER (status = 'quarantined') AS quarantined,
    count(*) FILTER (status = 'pending') AS pending,
    max(game_date) FILTER (status <> 'pending') AS latest
FROM games
GROUP BY season
ORDER BY season DESC
