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
    ended_ms     INTEGER,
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

CREATE TABLE tournaments (
    key          INTEGER PRIMARY KEY,  -- in order of creation
    id           TEXT NOT NULL UNIQUE,
    owner        TEXT NOT NULL,
    created_ms   INTEGER NOT NULL,
    request_key  BLOB UNIQUE,          -- hash of the owner and the request id
    roster       TEXT NOT NULL,        -- TOML, with every default spelt out
    seed         TEXT NOT NULL,
    versions     TEXT NOT NULL,        -- JSON
    state        TEXT NOT NULL,        -- running, finished, cancelled or failed
    ended_ms     INTEGER,              -- NULL while it runs
    failure      TEXT NOT NULL,
    games        INTEGER NOT NULL      -- its rows in tournament_games, whose numbers have no gap
) STRICT;

CREATE INDEX tournaments_by_owner ON tournaments (owner, key);

-- The roster, the seed and the game's number give its seats and its deck.
CREATE TABLE tournament_games (
    tournament   INTEGER NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    game         INTEGER NOT NULL,
    ending       TEXT NOT NULL,        -- the game's end, or the fault that cut it short
    score        INTEGER,              -- NULL after a fault
    stack_sum    INTEGER NOT NULL,
    moves        BLOB NOT NULL,        -- a byte a move
    fault_seat   INTEGER,
    fault_detail TEXT,
    PRIMARY KEY (tournament, game)
) STRICT, WITHOUT ROWID;

-- On a server with API keys, the key that first connected a bot under each name.
CREATE TABLE bot_names (
    name  TEXT PRIMARY KEY,            -- in lower case
    owner TEXT NOT NULL
) STRICT, WITHOUT ROWID;
