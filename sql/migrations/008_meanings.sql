-- Null in the snapshots stored so far, which are never rewritten.
ALTER TABLE rating_history ADD plain_net DOUBLE;
ALTER TABLE rating_history ADD plain_offense DOUBLE;
ALTER TABLE rating_history ADD plain_defense DOUBLE;
ALTER TABLE shooting_history ADD expected DOUBLE;
ALTER TABLE shooting_history ADD surprise DOUBLE;
ALTER TABLE shooting_history ADD last_game_date DATE;
ALTER TABLE tunings ADD code_version VARCHAR;
ALTER TABLE source.move_noise ADD drift FLOAT DEFAULT 0;

-- Two snapshots of a season can be compared in a model if their `method` is the same.
CREATE TABLE source.methods AS
SELECT snapshot_id, unnest(['rapm', 'forecast']) AS model, code_version AS method FROM snapshots;

-- The games of each snapshot's last day.
CREATE TABLE source.last_games AS
SELECT snapshot_id, game_id
FROM snapshot_games
JOIN snapshots USING (snapshot_id)
JOIN games USING (game_id)
WHERE game_date = as_of;
