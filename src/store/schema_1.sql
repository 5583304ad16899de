CREATE TABLE games (
    key          INTEGER PRIMARY KEY,  -- in order of creation
    id           TEXT NOT NULL UNIQUE,
    owner        TEXT NOT NULL,
    created_ms   INTEGER NOT NULL,     -- since 1970
    request_key  BLOB UNIQUE,          -- hash of the owner and the request id
    request_hash BLOB NOT NULL,        -- hash of the whole request
    salt         BLOB NOT NULL,
    host_hash    BLOB NOT NULL,
    rules        TEXT NOT NULL,        -- JSON
    deck         TEXT NOT NULL,        -- "R1 G3 ...", top card first
    seed         TEXT NOT NULL,
    deal         TEXT NOT NULL,        -- text, since it may exceed SQLite's integers
    supplied     INTEGER NOT NULL,     -- whether the host chose the cards
    ending       TEXT,                 -- NULL while the game is open
    score        INTEGER
) STRICT;

CREATE INDEX games_by_owner ON games (owner, key);
CREATE INDEX open_games ON games (key) WHERE ending IS NULL;

CREATE TABLE seats (
    game          INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    seat          INTEGER NOT NULL,
    name          TEXT NOT NULL,
    agent         TEXT,                -- NULL for an external seat
    agent_version INTEGER,
    token_hash    BLOB,                -- NULL for a built-in seat
    PRIMARY KEY (game, seat)
) STRICT, WITHOUT ROWID;

CREATE TABLE moves (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    turn INTEGER NOT NULL,
    move TEXT NOT NULL,                -- "play 1", "clue b red"
    PRIMARY KEY (game, turn)
) STRICT, WITHOUT ROWID;
