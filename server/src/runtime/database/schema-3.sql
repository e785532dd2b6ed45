-- How far into a match the pilot left it for good, if they did.
ALTER TABLE result ADD COLUMN left_ms INTEGER;

-- Whether a match went into overtime. It is 0 for a match that was stored without this column.
ALTER TABLE outcome ADD COLUMN overtime INTEGER NOT NULL DEFAULT 0;

-- How long the pilot thought for, if it is a program and was flown offline.
ALTER TABLE result ADD COLUMN thinking_ms INTEGER;

-- Whether the pilot had steering help.
ALTER TABLE result ADD COLUMN assisted INTEGER NOT NULL DEFAULT 0;

-- Who made the ruling: the holder of a link, or `admin` for the command line.
ALTER TABLE ruling ADD COLUMN made_by TEXT;
