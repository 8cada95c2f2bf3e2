-- The regular-season games of a past season were played, though its last schedule came too early to
-- say so. Those that the feed lacks are then pending. $year has two digits.
UPDATE source.listings SET finished = true
WHERE source = 'schedule'
    AND starts_with(game_id, '002' || $year)
    AND NOT finished
    AND home_team_id IS NOT NULL
