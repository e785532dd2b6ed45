-- Times are in UTC.
CREATE TABLE cups (
    number INTEGER PRIMARY KEY,
    finished TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
) STRICT;

CREATE TABLE standings (
    cup INTEGER NOT NULL REFERENCES cups,
    place INTEGER NOT NULL,
    name TEXT NOT NULL,
    points INTEGER NOT NULL
) STRICT;
CREATE INDEX standings_by_cup ON standings (cup);
CREATE INDEX winners ON standings (name) WHERE place = 1;

CREATE TABLE records (
    key TEXT PRIMARY KEY,
    course TEXT NOT NULL,
    holder TEXT NOT NULL,
    millis INTEGER NOT NULL,
    replay TEXT NOT NULL,
    -- The races on this course in which someone other than a filler bot got home.
    races INTEGER NOT NULL DEFAULT 1
) STRICT;
CREATE INDEX records_by_races ON records (races);

CREATE TABLE bans (
    name TEXT NOT NULL,
    seat TEXT NOT NULL,
    address TEXT
) STRICT;
