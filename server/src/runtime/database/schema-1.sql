-- Times are UTC. Columns marked JSON hold the types in stored.rs, or lists of names.

CREATE TABLE tournament (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    rehearsal INTEGER NOT NULL,
    secret BLOB NOT NULL,
    plan TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE entrant (
    ticket INTEGER PRIMARY KEY,
    entrant TEXT NOT NULL, -- JSON
    listed INTEGER NOT NULL
) STRICT;

CREATE TABLE draw (
    id INTEGER PRIMARY KEY,
    stage INTEGER NOT NULL,
    heats TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE race (
    number INTEGER PRIMARY KEY,
    draw INTEGER NOT NULL REFERENCES draw,
    heat INTEGER NOT NULL,
    round INTEGER NOT NULL,
    seed INTEGER,
    live INTEGER NOT NULL,
    pilots TEXT NOT NULL, -- JSON
    no_shows TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE outcome (
    race INTEGER PRIMARY KEY REFERENCES race,
    at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    map TEXT NOT NULL
) STRICT;

CREATE TABLE result (
    race INTEGER NOT NULL REFERENCES outcome,
    line INTEGER NOT NULL,
    place INTEGER NOT NULL,
    name TEXT NOT NULL,
    earth_ms INTEGER,
    ship_ms INTEGER,
    distance_left INTEGER NOT NULL,
    crashes INTEGER NOT NULL,
    disconnects INTEGER,
    late_inputs INTEGER,
    through_bot INTEGER,
    PRIMARY KEY (race, line)
) STRICT, WITHOUT ROWID;

CREATE TABLE ruling (
    number INTEGER PRIMARY KEY,
    at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    reason TEXT NOT NULL,
    action TEXT NOT NULL -- JSON
) STRICT;

CREATE TRIGGER results_never_change BEFORE UPDATE ON result
BEGIN SELECT raise(ABORT, 'recorded results never change: make a ruling'); END;

CREATE TRIGGER results_never_go BEFORE DELETE ON result
BEGIN SELECT raise(ABORT, 'recorded results never change: make a ruling'); END;
