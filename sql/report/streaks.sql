-- One row per player and stat: his shots since snapshot $earlier, against his estimate in it.
-- With no earlier snapshot, his last ten games against the estimate that already includes them.
WITH old AS (
    FROM shooting_history WHERE snapshot_id = $earlier::INTEGER
),
lately AS (
    SELECT
        player_id,
        stat,
        shooting.made - coalesce(old.made, 0) AS made,
        shooting.attempts - coalesce(old.attempts, 0) AS attempts
    FROM shooting
    LEFT JOIN old USING (player_id, stat, span)
    WHERE span = CASE WHEN $earlier IS NULL THEN 'last_10_games' ELSE 'season' END
),
compared AS (
    SELECT
        player_id,
        name,
        team,
        stat,
        lately.made,
        lately.attempts,
        lately.made / lately.attempts AS raw,
        old.estimate AS earlier_estimate,
        shooting.estimate,
        shooting.low,
        shooting.high,
        CASE WHEN $earlier IS NULL THEN shooting.estimate ELSE old.estimate END AS expected,
        -- In standard deviations: of the shots themselves, and of the earlier estimate.
        (lately.made / lately.attempts - expected) / sqrt(
            expected * (1 - expected) / lately.attempts
            + coalesce((old.high - old.low) / 3.92, 0) ^ 2
        ) AS surprise
    FROM lately
    JOIN shooting USING (player_id, stat)
    LEFT JOIN old USING (player_id, stat, span)
    WHERE span = 'forecast' AND lately.attempts >= $attempts AND lately.made BETWEEN 0 AND lately.attempts
)
FROM compared
WHERE abs(surprise) >= $surprise
ORDER BY abs(surprise) DESC, player_id, stat
