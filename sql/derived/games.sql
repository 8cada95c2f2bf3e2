-- games: one row per game_id, from the verdicts in `incoming`.
-- `digest` covers all that the models read, so it changes only when a rating could.
INSERT INTO games BY NAME
WITH derived_rows AS (
    SELECT game_id, md5_number_lower(concat_ws('|', *COLUMNS(*))) AS part FROM stints
    WHERE game_id IN (SELECT game_id FROM incoming)
    UNION ALL
    SELECT game_id, md5_number_lower(concat_ws('|', *COLUMNS(*))) FROM player_games
    WHERE game_id IN (SELECT game_id FROM incoming)
    UNION ALL
    -- An official score that the stints do not give.
    SELECT game_id, md5_number_lower(concat_ws('|', *COLUMNS(*))) FROM mismatches
    WHERE game_id IN (SELECT game_id FROM incoming) AND player_id IS NULL
),
content AS (
    SELECT game_id, bit_xor(part) AS parts FROM derived_rows GROUP BY game_id
)
SELECT
    incoming.*,
    CASE WHEN status <> 'pending'
        THEN left(md5(concat_ws('|', game_date, home_team_id, away_team_id, status, parts)), 16)
    END AS digest
FROM incoming
LEFT JOIN content USING (game_id)
ORDER BY game_id
