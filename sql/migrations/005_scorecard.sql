-- How the ratings did on games that they had not seen.
CREATE TABLE evaluations (
    part VARCHAR NOT NULL CHECK (part IN ('preseason', 'in-season', 'shooting')),
    created_at TIMESTAMP NOT NULL,
    seasons VARCHAR[] NOT NULL,
    as_of DATE NOT NULL,
    notes VARCHAR[] NOT NULL,
    seed INTEGER NOT NULL,
    code_version VARCHAR NOT NULL
);

CREATE TABLE evaluation_scores (
    part VARCHAR NOT NULL,
    line INTEGER NOT NULL,
    split_by VARCHAR NOT NULL,
    split VARCHAR NOT NULL,
    games INTEGER,
    entry VARCHAR NOT NULL,
    measure VARCHAR NOT NULL,
    value DOUBLE,
    low DOUBLE,
    high DOUBLE,
    reference VARCHAR,
    difference DOUBLE,
    difference_low DOUBLE,
    difference_high DOUBLE
);

-- A row made before tip-off is never changed or removed.
CREATE TABLE game_forecasts (
    game_id VARCHAR NOT NULL,
    entry VARCHAR NOT NULL,
    predicted DOUBLE NOT NULL,
    before_tip_off BOOLEAN NOT NULL,
    snapshot_id INTEGER NOT NULL,
    digest VARCHAR NOT NULL
);
