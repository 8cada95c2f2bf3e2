CREATE OR REPLACE VIEW current_snapshot AS
SELECT * FROM standing_snapshots ORDER BY as_of DESC LIMIT 1;
