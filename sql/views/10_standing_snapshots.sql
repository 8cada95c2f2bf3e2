-- One row per as_of: a published snapshot outranks a replayed one, then the newest version wins.
CREATE OR REPLACE VIEW standing_snapshots AS
SELECT *
FROM snapshots
QUALIFY row_number() OVER (PARTITION BY as_of ORDER BY kind = 'published' DESC, version DESC) = 1;
