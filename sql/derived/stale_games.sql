-- stale_games: one row per game whose sources differ from those its `games` row was built from.
-- It settles what the sources say about each game, and why one must wait, if it must.
CREATE OR REPLACE TEMP TABLE stale_games AS
WITH listings AS (
    SELECT
        *,
        -- A game may be moved, so word from after it was played comes first.
        10 * (NOT coalesce(finished, false))::INTEGER + list_position(
            ['box_score', 'game_log', 'game_list', 'schedule', 'play_by_play'], source
        ) AS preference
    FROM source.listings
),
listed AS (
    SELECT
        game_id,
        arg_min(game_date, preference) AS game_date,
        arg_min(home_team_id, preference) AS home_team_id,
        arg_min(away_team_id, preference) AS away_team_id,
        arg_min(
            {'team_id': home_team_id, 'points': [home_points, away_points]}, preference
        ) FILTER (finished AND home_points IS NOT NULL) AS score,
        bool_or(finished) FILTER (source <> 'play_by_play') AS finished
    FROM listings
    GROUP BY game_id
),
boxes AS (
    -- `box_score` sorts before `game_log`, and has exact seconds and starters.
    SELECT game_id, min(source) AS box_source, arg_min(digest, source) AS digest
    FROM source.box_versions
    GROUP BY game_id
),
starters AS (
    SELECT game_id, list((period, team_id, player_id) ORDER BY period, player_id) AS corrections
    FROM source.starters
    GROUP BY game_id
),
settled AS (
    SELECT
        game_id,
        game_date,
        home_team_id,
        away_team_id,
        -- Sources can disagree on who was at home in a neutral arena.
        score.points[if(score.team_id = away_team_id, 2, 1)] AS home_points,
        score.points[if(score.team_id = away_team_id, 1, 2)] AS away_points,
        box_source,
        CASE
            WHEN versions.digest IS NULL THEN 'Its play-by-play has not been loaded.'
            WHEN NOT versions.finished AND NOT coalesce(listed.finished, false)
                THEN 'Its play-by-play stops before the end; the game may be in progress.'
            WHEN game_date IS NULL
                THEN 'Its date is unknown. Import a game list (game_id, game_date, home_team_id, '
                    || 'away_team_id), the schedule, its box score or the player game logs.'
            WHEN home_team_id IS NULL OR away_team_id IS NULL
                THEN 'Its teams are unknown. Import a game list, the schedule or its box score.'
        END AS waiting,
        md5(concat_ws(
            '|', $code, game_date, home_team_id, away_team_id, score, waiting,
            versions.digest, boxes.digest, corrections
        )) AS source_digest
    FROM listed
    FULL JOIN source.versions USING (game_id)
    LEFT JOIN boxes USING (game_id)
    LEFT JOIN starters USING (game_id)
    WHERE listed.finished OR versions.digest IS NOT NULL
)
SELECT settled.*, games.digest IS NOT NULL AS was_derived
FROM settled
LEFT JOIN games USING (game_id)
WHERE $everything OR settled.source_digest IS DISTINCT FROM games.source_digest
