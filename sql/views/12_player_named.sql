-- Names compare without accents, case, spaces or punctuation.
CREATE OR REPLACE MACRO folded(written) AS translate(lower(strip_accents(written)), 'đłøı', 'dloi');
CREATE OR REPLACE MACRO plain_name(written) AS regexp_replace(folded(written), '[^\pL\pN]', '', 'g');

-- The id of the one player meant by an id, a whole name or a part of one. Otherwise an error
-- that lists the candidates.
CREATE OR REPLACE MACRO player_named(asked) AS (
    WITH graded AS (
        SELECT
            player_id,
            name || ' (' || player_id || ')' AS label,
            jaro_winkler_similarity(plain_name(name), plain_name(asked::VARCHAR)) AS likeness,
            CASE
                WHEN player_id::VARCHAR = asked::VARCHAR THEN 1
                WHEN plain_name(asked::VARCHAR) = '' THEN 4
                WHEN plain_name(name) = plain_name(asked::VARCHAR) THEN 2
                -- From the start of a word, or "sga" would find Darius Garland.
                WHEN regexp_matches(
                    folded(name),
                    '(^|\PL)' || array_to_string(string_split(plain_name(asked::VARCHAR), ''), '\PL*')
                ) THEN 3
                ELSE 4
            END AS grade
        FROM players
    )
    SELECT CASE
        WHEN coalesce(min(grade), 4) = 4 THEN error(concat(
            'No player is called "', asked, '". Closest: ',
            array_to_string(list(label ORDER BY likeness DESC, label)[1:5], ', ')
        ))
        WHEN count(*) > 1 THEN error(concat(
            '"', asked, '" matches ', count(*), ' players. Give more of the name, or the id: ',
            array_to_string(list(label ORDER BY label)[1:20], ', ')
        ))
        ELSE min(player_id)
    END
    FROM graded
    WHERE grade = (SELECT min(grade) FROM graded)
);
