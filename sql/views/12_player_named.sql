-- Names compare without accents, case, spaces or punctuation.
CREATE OR REPLACE MACRO folded(written) AS translate(lower(strip_accents(written)), 'đłøı', 'dloi');
CREATE OR REPLACE MACRO plain_name(written) AS regexp_replace(folded(written), '[^\pL\pN]', '', 'g');

-- The id of the one player meant by an id, a whole name, or the starts of words in a name.
-- Under five letters could be initials or a nickname, and must be a whole word.
-- Otherwise an error that lists the candidates. The site's names.js follows the same rule.
CREATE OR REPLACE MACRO player_named(asked) AS (
    WITH typed AS (
        SELECT
            plain_name(asked::VARCHAR) AS letters,
            [' ' || plain_name(word) FOR word IN regexp_split_to_array(asked::VARCHAR, '[\s,]+')] AS words
    ),
    -- From each word on: "P.J. Tucker" gives " pjtucker jtucker tucker".
    named AS (
        SELECT
            player_id,
            name,
            regexp_extract_all(folded(name), '[\pL\pN]+') AS parts,
            array_to_string([' ' || array_to_string(parts[n:], '') FOR n IN range(1, len(parts) + 1)], '') AS starts
        FROM players
    ),
    graded AS (
        SELECT
            player_id,
            name || ' (' || player_id || ')' AS label,
            -- Initials are suggested first, and never taken for a match.
            (letters = array_to_string(regexp_extract_all(folded(name), '(\pL)[\pL'']*', 1), ''))::INTEGER
                + greatest(
                    jaro_winkler_similarity(plain_name(name), letters),
                    jaro_winkler_similarity(plain_name(regexp_replace(name, '^\S+', '')), letters)
                ) AS likeness,
            CASE
                WHEN player_id::VARCHAR = trim(asked::VARCHAR) THEN 1
                WHEN letters = '' THEN 4
                WHEN plain_name(name) = letters THEN 2
                WHEN length(letters) < 5 AND NOT regexp_matches(
                    array_to_string(parts, ' '),
                    '(^| )' || array_to_string(string_split(letters, ''), ' ?') || '( |$)'
                ) THEN 4
                WHEN NOT list_contains([contains(starts, word) FOR word IN words], false) THEN 3
                ELSE 4
            END AS grade
        FROM named, typed
    )
    SELECT CASE
        WHEN coalesce(min(grade), 4) = 4 THEN error(concat(
            'No player is called "', asked, '". Closest: ',
            array_to_string(list(label ORDER BY likeness DESC, label)[1:8], ', ')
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
