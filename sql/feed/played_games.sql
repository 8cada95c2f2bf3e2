-- One row per finished game of the seasons whose two-digit years are in $years.
SELECT game_id, max(game_date) AS game_date
FROM source.listings
WHERE finished AND list_contains($years::VARCHAR[], game_id[4:5])
GROUP BY game_id
