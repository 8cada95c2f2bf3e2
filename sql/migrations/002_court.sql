-- The canonical play-by-play and what is worked out from it.
CREATE TABLE events (
    game_id VARCHAR NOT NULL,
    event SMALLINT NOT NULL,
    period TINYINT NOT NULL,
    clock DOUBLE,
    kind VARCHAR NOT NULL,
    detail VARCHAR,
    team_id INTEGER,
    player_id INTEGER,
    other_player_id INTEGER,
    made BOOLEAN,
    points TINYINT NOT NULL,
    distance TINYINT,
    home_score SMALLINT,
    away_score SMALLINT,
    description VARCHAR
);

CREATE TABLE stints (
    game_id VARCHAR NOT NULL,
    period TINYINT NOT NULL,
    stint SMALLINT NOT NULL,
    home_players INTEGER[] NOT NULL,
    away_players INTEGER[] NOT NULL,
    start_clock DOUBLE NOT NULL,
    start_margin SMALLINT NOT NULL,
    seconds DOUBLE NOT NULL,
    home_possessions SMALLINT NOT NULL,
    away_possessions SMALLINT NOT NULL,
    home_points SMALLINT NOT NULL,
    away_points SMALLINT NOT NULL,
    home_fg3m SMALLINT NOT NULL,
    home_fg3a SMALLINT NOT NULL,
    home_ftm SMALLINT NOT NULL,
    home_fta SMALLINT NOT NULL,
    away_fg3m SMALLINT NOT NULL,
    away_fg3a SMALLINT NOT NULL,
    away_ftm SMALLINT NOT NULL,
    away_fta SMALLINT NOT NULL
);

CREATE TABLE player_games (
    game_id VARCHAR NOT NULL,
    player_id INTEGER NOT NULL,
    team_id INTEGER NOT NULL,
    started BOOLEAN,
    seconds DOUBLE,
    plus_minus SMALLINT,
    offensive_possessions SMALLINT,
    defensive_possessions SMALLINT,
    points_for SMALLINT,
    points_against SMALLINT,
    points SMALLINT NOT NULL,
    fg2m SMALLINT NOT NULL,
    fg2a SMALLINT NOT NULL,
    fg3m SMALLINT NOT NULL,
    fg3a SMALLINT NOT NULL,
    ftm SMALLINT NOT NULL,
    fta SMALLINT NOT NULL,
    rim_made SMALLINT NOT NULL,
    rim_attempts SMALLINT NOT NULL,
    assisted_fg2m SMALLINT NOT NULL,
    assisted_fg3m SMALLINT NOT NULL,
    assists SMALLINT NOT NULL,
    offensive_rebounds SMALLINT NOT NULL,
    defensive_rebounds SMALLINT NOT NULL,
    steals SMALLINT NOT NULL,
    blocks SMALLINT NOT NULL,
    turnovers SMALLINT NOT NULL,
    fouls SMALLINT NOT NULL,
    fouls_drawn SMALLINT NOT NULL,
    offensive_fouls_drawn SMALLINT NOT NULL
);

CREATE TABLE mismatches (
    game_id VARCHAR NOT NULL,
    player_id INTEGER NOT NULL,
    stat VARCHAR NOT NULL,
    computed DOUBLE,
    official DOUBLE
);
