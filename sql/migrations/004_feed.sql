-- One row per file loaded from the feed: its version, and the day the feed last vouched for it.
CREATE TABLE source.receipts (
    name VARCHAR NOT NULL,
    etag VARCHAR,
    last_modified VARCHAR,
    checked DATE NOT NULL
);

-- One row per file of a finished game that a pull could not get, and the first day it tried.
CREATE TABLE source.misses (
    name VARCHAR NOT NULL,
    since DATE NOT NULL
);
