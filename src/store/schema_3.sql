-- From this version on, the agent of a seat or a roster may name a profile as @ID.

CREATE TABLE profiles (
    id    TEXT PRIMARY KEY,  -- the start of the SHA-256 of its bytes, in hexadecimal
    about TEXT NOT NULL,     -- JSON, without the findings
    bytes BLOB NOT NULL      -- its file
) STRICT;

-- Why a profile is kept, and who may use it. Exactly one of name, game and tournament is set.
CREATE TABLE profile_holds (
    key        INTEGER PRIMARY KEY,       -- in order of creation
    profile    TEXT NOT NULL REFERENCES profiles,
    owner      TEXT NOT NULL,
    created_ms INTEGER NOT NULL,
    name       TEXT,                      -- the profile's id, if it was stored without a name
    game       INTEGER REFERENCES games ON DELETE CASCADE,
    tournament INTEGER REFERENCES tournaments ON DELETE CASCADE,
    UNIQUE (owner, name)
) STRICT;

CREATE INDEX holds_by_profile ON profile_holds (profile, owner);
CREATE INDEX holds_by_game ON profile_holds (game);
CREATE INDEX holds_by_tournament ON profile_holds (tournament);

CREATE TRIGGER last_hold_ends AFTER DELETE ON profile_holds BEGIN
    DELETE FROM profiles WHERE id = old.profile AND NOT EXISTS (SELECT 1 FROM profile_holds WHERE profile = old.profile);
END;

-- A database has one ladder at most.
CREATE TABLE ladder (
    key         INTEGER PRIMARY KEY CHECK (key = 1),
    roster      TEXT NOT NULL,     -- TOML; each entry takes its first bot's place
    submissions INTEGER NOT NULL,  -- the most versions of one name
    final_seed  TEXT,              -- NULL until it is closed
    final_deals INTEGER
) STRICT;

CREATE TABLE ladder_entries (
    tournament INTEGER PRIMARY KEY REFERENCES tournaments ON DELETE CASCADE,
    name       TEXT NOT NULL,
    version    INTEGER NOT NULL,
    is_final   INTEGER NOT NULL,
    agent      TEXT,               -- NULL for an outside bot
    scores     BLOB NOT NULL       -- once it is over, a byte a game, with 255 for a forfeit
) STRICT;

-- What bots said of their moves, as JSON by turn. NULL if they said nothing.
ALTER TABLE tournament_games ADD COLUMN notes TEXT;

-- Who abandoned a game, as JSON. NULL if nobody did, or if that was before this version.
ALTER TABLE games ADD COLUMN abandoner TEXT;
