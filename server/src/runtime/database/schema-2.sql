-- The version of the scoring rules that the tournament began under.
ALTER TABLE tournament ADD COLUMN scoring INTEGER NOT NULL DEFAULT 1;

-- The draw that a stage is held to from the moment that its first race starts.
CREATE TABLE begun (
    stage INTEGER PRIMARY KEY,
    draw INTEGER NOT NULL REFERENCES draw
) STRICT;

-- Whether the race was made void before it had results.
ALTER TABLE outcome ADD COLUMN stopped INTEGER NOT NULL DEFAULT 0;

-- Why the pilot's bot was retired.
ALTER TABLE result ADD COLUMN fault TEXT;
