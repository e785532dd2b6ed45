-- The latest cup, finished or not, as TOML that has a `format` of its own.
CREATE TABLE cup (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    state TEXT NOT NULL
) STRICT;

-- What `admin rules` last ordered, and the command line's rules at that time, as TOML.
CREATE TABLE rules (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    state TEXT NOT NULL
) STRICT;

-- With the password, it gives the code that opens the club's page.
CREATE TABLE secret (bytes BLOB NOT NULL) STRICT;
INSERT INTO secret VALUES (randomblob(32));

ALTER TABLE standings ADD COLUMN filler INTEGER NOT NULL DEFAULT 0;
UPDATE standings SET filler = 1 WHERE name GLOB '* (bot)' OR name GLOB '* (bot) [0-9]*';

CREATE TABLE courses (
    key TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    -- The races on this course in which someone other than a filler bot got home.
    races INTEGER NOT NULL DEFAULT 1
) STRICT;
CREATE INDEX courses_by_races ON courses (races);

-- Each person's best time on a course, in each ship. The best of them is that ship's record.
CREATE TABLE times (
    course TEXT NOT NULL REFERENCES courses,
    -- A hash of how the ship flies. It is empty for the map's own, and NULL until the replay has been read.
    ship TEXT,
    ship_name TEXT,
    holder TEXT NOT NULL,
    millis INTEGER NOT NULL,
    -- The number in the name of its file.
    replay INTEGER NOT NULL,
    UNIQUE (course, ship, holder)
) STRICT;

INSERT INTO courses SELECT key, course, races FROM records ORDER BY rowid;
INSERT INTO times SELECT key, NULL, NULL, holder, millis, CAST(replay AS INTEGER) FROM records ORDER BY rowid;
DROP TABLE records;

-- Everyone who has raced, with the seat that they last had, so that they can be banned later.
CREATE TABLE racers (
    name TEXT PRIMARY KEY,
    seat TEXT NOT NULL
) STRICT;

-- A hash of each name that was forgotten, and the last replay from which it is left out.
CREATE TABLE forgotten (
    hash TEXT PRIMARY KEY,
    last_replay INTEGER NOT NULL
) STRICT;
