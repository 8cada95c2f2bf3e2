-- Remember $today as the first miss of each file in $names that had none.
INSERT INTO source.misses
SELECT name, $today
FROM (SELECT unnest($names::VARCHAR[]) AS name)
ANTI JOIN source.misses USING (name)
