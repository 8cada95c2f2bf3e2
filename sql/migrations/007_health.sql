-- When a game starts, in UTC, where its source says.
ALTER TABLE source.listings ADD COLUMN tip_off TIMESTAMP;

-- A difference in a team's points belongs to no player.
ALTER TABLE mismatches ALTER COLUMN player_id DROP NOT NULL;

-- One row per host of the feed that has refused us and served nothing since.
CREATE TABLE source.refusals (
    host VARCHAR NOT NULL,
    cause VARCHAR NOT NULL,
    refused_on DATE NOT NULL
);

-- One row per season that has left the feed's schedule, and whose last games have been asked for.
CREATE TABLE source.closed_seasons (season VARCHAR NOT NULL);

-- An interrupted run had no record of its options, and must not pass for a nightly one.
UPDATE runs SET options = '(options unknown)' WHERE job = 'run' AND finished_at IS NULL;

-- Earlier messages could quote a user's files and their paths. The log has them in full.
UPDATE runs SET message = 'The log has the cause.' WHERE outcome = 'failed';
UPDATE runs SET message = regexp_replace(
    message,
    '(?m)^(Passed over: .*|.*, and was read as that game\.|.*before still apply\.|.*private.incoming.*)$',
    'The log has a note on a file.',
    'g'
);
