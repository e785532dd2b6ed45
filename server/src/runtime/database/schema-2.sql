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

-- The round of a ladder that the draw is for, from 0. Any other stage's draw is for all its rounds.
ALTER TABLE draw ADD COLUMN ladder_round INTEGER;

-- A pilot's part in a match. A race has none of these, and a match without teams has no team.
ALTER TABLE result ADD COLUMN score INTEGER;
ALTER TABLE result ADD COLUMN kills INTEGER;
ALTER TABLE result ADD COLUMN deaths INTEGER;
ALTER TABLE result ADD COLUMN team TEXT CHECK (team IN ('sun', 'moon'));
