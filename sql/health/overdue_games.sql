-- Games that the schedule promised between two dates, with no later game to show that the feed
-- moved on. A break has none. Playoff games are left out, as many listed are never played.
SELECT count(DISTINCT game_id)
FROM source.listings
WHERE starts_with(game_id, '002')
    AND game_date BETWEEN $first AND $last
    AND game_date > (SELECT max(game_date) FROM games)
