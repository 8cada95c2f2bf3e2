-- teams: one row per team_id, under its latest name.
DELETE FROM teams;

INSERT INTO teams
WITH claims AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY team_id ORDER BY season DESC, source) AS preference
    FROM source.teams
)
SELECT
    team_id,
    coalesce(arg_min(abbreviation, preference), team_id::VARCHAR) AS short_name,
    coalesce(arg_min(name, preference), short_name)
FROM claims
GROUP BY team_id
ORDER BY team_id;
