-- One row per game_id: the regular-season games from $first to $last, and the $trailing before them.
WITH played AS (
    FROM games WHERE status = 'ok' AND season_type = 'regular' AND game_date <= $last
),
wanted AS (
    (FROM played WHERE game_date < $first ORDER BY game_date DESC, game_id DESC LIMIT $trailing)
    UNION ALL
    FROM played WHERE game_date >= $first
)
SELECT
    game_id, game_date, home_team_id, away_team_id, wanted.home_points, wanted.away_points,
    sum(home_possessions + away_possessions) / 2 AS possessions
FROM wanted
JOIN stints USING (game_id)
GROUP BY ALL
ORDER BY game_date, game_id
