-- What each source says, kept apart so that files can arrive in any order.
-- Large tables have no keys: an index would grow the file and slow every load.
CREATE SCHEMA source;

CREATE TABLE league (simulated BOOLEAN NOT NULL);

CREATE TABLE source.starters (
    game_id VARCHAR NOT NULL,
    period TINYINT NOT NULL,
    team_id INTEGER NOT NULL,
    player_id INTEGER NOT NULL
);

CREATE TABLE source.versions (
    game_id VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    finished BOOLEAN NOT NULL,
    edited TIMESTAMP,
    digest VARCHAR NOT NULL
);

CREATE TABLE source.listings (
    game_id VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    game_date DATE,
    home_team_id INTEGER,
    away_team_id INTEGER,
    home_points SMALLINT,
    away_points SMALLINT,
    finished BOOLEAN,
    edited TIMESTAMP
);

CREATE TABLE source.players (
    player_id INTEGER NOT NULL,
    source VARCHAR NOT NULL,
    season VARCHAR,
    name VARCHAR,
    birth_date DATE,
    draft_year SMALLINT,
    draft_pick SMALLINT
);

CREATE TABLE source.teams (
    team_id INTEGER NOT NULL,
    source VARCHAR NOT NULL,
    season VARCHAR,
    abbreviation VARCHAR,
    name VARCHAR
);

CREATE TABLE source.box_versions (
    game_id VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    edited TIMESTAMP,
    digest VARCHAR NOT NULL
);

CREATE TABLE box_scores (
    game_id VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    player_id INTEGER NOT NULL,
    team_id INTEGER NOT NULL,
    starter BOOLEAN,
    seconds DOUBLE,
    plus_minus SMALLINT,
    fg2m SMALLINT,
    fg2a SMALLINT,
    fg3m SMALLINT,
    fg3a SMALLINT,
    ftm SMALLINT,
    fta SMALLINT
);

CREATE TABLE games (
    game_id VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    season_type VARCHAR NOT NULL,
    game_date DATE,
    home_team_id INTEGER,
    away_team_id INTEGER,
    home_points SMALLINT,
    away_points SMALLINT,
    status VARCHAR NOT NULL CHECK (status IN ('ok', 'quarantined', 'pending')),
    problem VARCHAR,
    source_digest VARCHAR NOT NULL,
    digest VARCHAR
);

CREATE TABLE players (
    player_id INTEGER NOT NULL,
    name VARCHAR NOT NULL,
    birth_date DATE,
    draft_year SMALLINT,
    draft_pick SMALLINT
);

CREATE TABLE teams (
    team_id INTEGER NOT NULL,
    abbreviation VARCHAR NOT NULL,
    name VARCHAR NOT NULL
);

CREATE TABLE rolling_attempts (
    player_id INTEGER NOT NULL,
    game_id VARCHAR NOT NULL,
    stat VARCHAR NOT NULL,
    span VARCHAR NOT NULL,
    made SMALLINT NOT NULL,
    attempts SMALLINT NOT NULL
);
