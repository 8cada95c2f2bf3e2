-- What the jobs made. Times are UTC. Snapshots and their rows are only ever added.
CREATE TABLE runs (
    run_id INTEGER NOT NULL,
    job VARCHAR NOT NULL,
    started_at TIMESTAMP NOT NULL,
    finished_at TIMESTAMP,
    outcome VARCHAR NOT NULL
        CHECK (outcome IN ('running', 'ok', 'incomplete', 'failed', 'interrupted')),
    message VARCHAR,
    options VARCHAR
);

CREATE TABLE tunings (
    tuning_id INTEGER PRIMARY KEY,
    as_of DATE NOT NULL,
    season VARCHAR NOT NULL,
    created_at TIMESTAMP NOT NULL,
    games INTEGER NOT NULL,
    folds INTEGER NOT NULL,
    seed INTEGER NOT NULL,
    penalty DOUBLE NOT NULL,
    input_digest VARCHAR NOT NULL
);

CREATE TABLE tuning_curves (
    tuning_id INTEGER NOT NULL,
    penalty DOUBLE NOT NULL,
    error DOUBLE NOT NULL,
    standard_error DOUBLE NOT NULL
);

CREATE TABLE snapshots (
    snapshot_id INTEGER PRIMARY KEY,
    as_of DATE NOT NULL,
    season VARCHAR NOT NULL,
    kind VARCHAR NOT NULL CHECK (kind IN ('published', 'replayed')),
    version INTEGER NOT NULL,
    created_at TIMESTAMP NOT NULL,
    games INTEGER NOT NULL,
    games_left_out INTEGER NOT NULL,
    qualifying_minutes DOUBLE NOT NULL,
    inputs_lacked VARCHAR[] NOT NULL,
    input_digest VARCHAR NOT NULL,
    settings VARCHAR NOT NULL,
    penalty DOUBLE NOT NULL,
    tuning_id INTEGER,
    seed INTEGER NOT NULL,
    code_version VARCHAR NOT NULL
);

CREATE TABLE snapshot_games (
    snapshot_id INTEGER NOT NULL,
    game_id VARCHAR NOT NULL,
    digest VARCHAR NOT NULL
);

CREATE TABLE rating_history (
    snapshot_id INTEGER NOT NULL,
    model VARCHAR NOT NULL,
    player_id INTEGER NOT NULL,
    team_id INTEGER NOT NULL,
    games SMALLINT NOT NULL,
    minutes DOUBLE NOT NULL,
    possessions DOUBLE NOT NULL,
    net DOUBLE NOT NULL,
    offense DOUBLE NOT NULL,
    defense DOUBLE NOT NULL,
    net_low DOUBLE NOT NULL,
    net_high DOUBLE NOT NULL,
    offense_low DOUBLE NOT NULL,
    offense_high DOUBLE NOT NULL,
    defense_low DOUBLE NOT NULL,
    defense_high DOUBLE NOT NULL,
    rank SMALLINT,
    rank_low SMALLINT,
    rank_high SMALLINT,
    from_prior DOUBLE,
    from_court DOUBLE,
    wins_above_replacement DOUBLE
);

CREATE TABLE rating_draws (
    snapshot_id INTEGER NOT NULL,
    model VARCHAR NOT NULL,
    player_id INTEGER NOT NULL,
    net FLOAT[] NOT NULL
);

CREATE TABLE shooting_history (
    snapshot_id INTEGER NOT NULL,
    stat VARCHAR NOT NULL,
    span VARCHAR NOT NULL,
    player_id INTEGER NOT NULL,
    team_id INTEGER NOT NULL,
    made SMALLINT NOT NULL,
    attempts SMALLINT NOT NULL,
    raw DOUBLE,
    estimate DOUBLE NOT NULL,
    low DOUBLE NOT NULL,
    high DOUBLE NOT NULL
);

CREATE TABLE shooting_priors (
    snapshot_id INTEGER NOT NULL,
    stat VARCHAR NOT NULL,
    span VARCHAR NOT NULL,
    mean DOUBLE NOT NULL,
    variance DOUBLE NOT NULL
);

CREATE TABLE projection_history (
    snapshot_id INTEGER NOT NULL,
    stat VARCHAR NOT NULL,
    player_id INTEGER NOT NULL,
    team_id INTEGER NOT NULL,
    made SMALLINT NOT NULL,
    attempts SMALLINT NOT NULL,
    games_left SMALLINT NOT NULL,
    rest_attempts DOUBLE NOT NULL,
    rest_percentage DOUBLE NOT NULL,
    rest_low DOUBLE NOT NULL,
    rest_high DOUBLE NOT NULL,
    pace_made DOUBLE NOT NULL,
    total_made DOUBLE NOT NULL,
    total_low DOUBLE NOT NULL,
    total_high DOUBLE NOT NULL
);
