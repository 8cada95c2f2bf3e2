-- One row per model and player rated in both snapshots: how far he moved, and why.
CREATE OR REPLACE MACRO changes(from_id, to_id) AS TABLE
WITH span AS (
    SELECT
        old.as_of AS from_date,
        new.as_of AS to_date,
        old.penalty <> new.penalty AS retuned,
        old.season = new.season AS same_season
    FROM snapshots AS old, snapshots AS new
    WHERE old.snapshot_id = from_id AND new.snapshot_id = to_id
),
old_games AS (SELECT game_id, digest FROM snapshot_games WHERE snapshot_id = from_id),
new_games AS (SELECT game_id, digest FROM snapshot_games WHERE snapshot_id = to_id),
corrected_games AS (SELECT * FROM old_games EXCEPT SELECT * FROM new_games),
corrected_players AS (
    SELECT DISTINCT player_id FROM player_games JOIN corrected_games USING (game_id)
),
league_wide AS (
    SELECT
        EXISTS (SELECT game_id FROM new_games EXCEPT SELECT game_id FROM old_games) AS more_games,
        EXISTS (SELECT * FROM corrected_games) AS any_correction
),
moves AS (
    SELECT
        new.*,
        old.net AS previous_net,
        old.rank AS previous_rank,
        round(new.net - old.net, 6) AS change,
        new.games - old.games AS new_games,
        greatest(new.possessions - old.possessions, 0) AS new_possessions,
        -- A rating moves by its variance times the surprise in the new possessions. Teammates'
        -- games move it too. `benchmarks.calibration` sets the two constants.
        (old.net_high - old.net_low) * (new.net_high - new.net_low) / 3.92 ^ 2 * sqrt(
            (new_possessions + 0.1 * avg(new_possessions) OVER (PARTITION BY new.model)) / 40000
        ) AS noise
    FROM rating_history AS new
    JOIN rating_history AS old USING (model, player_id)
    WHERE new.snapshot_id = to_id AND old.snapshot_id = from_id
)
SELECT
    model,
    rank,
    coalesce(players.name, 'Player ' || player_id) AS name,
    coalesce(teams.abbreviation, team_id::VARCHAR) AS team,
    change,
    net,
    previous_net,
    previous_rank,
    new_games,
    noise > 0 AND abs(change) > 1.96 * noise AS exceeds_noise,
    coalesce(nullif(concat_ws(
        ', ',
        CASE WHEN more_games AND new_games > 0 THEN 'new games'
            WHEN more_games THEN 'other players'' games' END,
        CASE WHEN corrected_players.player_id IS NOT NULL OR (any_correction AND NOT more_games)
            THEN 'correction' END,
        CASE WHEN retuned AND model = 'rapm' THEN 'new λ' END
    ), ''), CASE WHEN change = 0 THEN 'none' ELSE 'other inputs or settings' END) AS cause,
    player_id,
    team_id,
    from_date,
    to_date
FROM moves
CROSS JOIN span
CROSS JOIN league_wide
LEFT JOIN players USING (player_id)
LEFT JOIN teams USING (team_id)
LEFT JOIN corrected_players USING (player_id)
WHERE same_season
ORDER BY model DESC, abs(change) DESC, player_id;
