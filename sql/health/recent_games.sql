-- One row: how the latest $games games agree with the official record.
WITH recent AS (
    SELECT game_id, status
    FROM games
    WHERE status <> 'pending'
    ORDER BY game_date DESC, game_id DESC
    LIMIT $games
),
compared AS (
    SELECT DISTINCT game_id, player_id
    FROM box_scores
    JOIN player_games USING (game_id, player_id)
    JOIN recent USING (game_id)
    WHERE status = 'ok' AND box_scores.plus_minus IS NOT NULL
)
SELECT
    (SELECT count(*) FROM recent) AS games,
    (SELECT count(*) FROM recent WHERE status = 'quarantined') AS quarantined,
    count(*) AS compared,
    count(*) FILTER (stat IS NULL) AS matched
FROM compared
LEFT JOIN (FROM mismatches WHERE stat = 'plus_minus') USING (game_id, player_id)
