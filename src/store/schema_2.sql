-- From this version on, the numbers of a tournament's games may have gaps until it is finished.

ALTER TABLE tournaments ADD COLUMN paused INTEGER NOT NULL DEFAULT 0;

-- A hash of where a command line starts the roster's commands. NULL if any connection may play those bots.
ALTER TABLE tournaments ADD COLUMN commands_folder BLOB;

-- What the keys of those commands are derived from.
ALTER TABLE tournaments ADD COLUMN commands_secret BLOB;
UPDATE tournaments SET commands_secret = randomblob(32);

-- On a server with API keys, whose bots play in a tournament.
CREATE TABLE entrants (
    tournament INTEGER NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    owner      TEXT NOT NULL,
    bot        INTEGER NOT NULL,  -- its place in the roster, from 0
    PRIMARY KEY (tournament, owner, bot)
) STRICT, WITHOUT ROWID;

CREATE INDEX entrants_by_owner ON entrants (owner, tournament);

-- The turns, a byte each, of the illegal answers that a roster let pass. NULL if there were none.
ALTER TABLE tournament_games ADD COLUMN retried BLOB;
ALTER TABLE tournament_games ADD COLUMN replaced BLOB;
