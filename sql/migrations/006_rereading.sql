-- Kept replies that an import has replaced. An earlier import may have replaced any game that had
-- been fetched by then.
CREATE TABLE source.superseded (name VARCHAR NOT NULL);
INSERT INTO source.superseded
SELECT name
FROM source.receipts
JOIN games ON game_id = name[-15:-6]
SEMI JOIN runs ON job = 'import' AND started_at > game_date
    AND NOT regexp_matches(message, 'Read details of 0 games|; 0 new or changed')
    AND run_id > (SELECT min(run_id) FROM runs WHERE job IN ('run', 'backfill') AND options IS NULL);

-- The terms of each rating's chance moves, as they were for the snapshots stored so far.
CREATE TABLE source.move_noise AS
SELECT
    snapshot_id, model, player_id,
    if(model = 'rapm', possessions + 10 * his.games, his.games)::FLOAT AS exposure,
    if(model = 'rapm', 1, (net_high - net_low)
        * (1 + 3.5 * list_contains(inputs_lacked, 'earlier seasons')::INTEGER / (1 + his.games))
    )::FLOAT AS scale_from,
    if(model = 'rapm', 120 / (penalty + 0.7 * possessions), 0.72 * (net_high - net_low) / (300 + his.games))::FLOAT AS scale_to,
    if(model = 'rapm', possessions / 18000, 0.04)::FLOAT AS spillover,
    if(model = 'rapm', sqrt(1 + net ^ 2) / 2, 0)::FLOAT AS retuning
FROM rating_history AS his
JOIN snapshots USING (snapshot_id)
ORDER BY snapshot_id;
