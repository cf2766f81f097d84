-- Times are seconds since 1970 in UTC.

CREATE TABLE players (
    id  INTEGER PRIMARY KEY,
    key BLOB NOT NULL UNIQUE -- an Ed25519 public key
) STRICT;

-- A nickname belongs to the key that used it first. Two are the same if either likeness is.
CREATE TABLE nicknames (
    id        INTEGER PRIMARY KEY,
    player_id INTEGER REFERENCES players, -- NULL once the operator has released it
    name      TEXT NOT NULL,
    banned    INTEGER NOT NULL DEFAULT FALSE, -- a banned nickname has no rows in `bests`
    by_case   TEXT NOT NULL UNIQUE,
    by_looks  TEXT NOT NULL UNIQUE
) STRICT;

-- Every ranked run, stored as it ends. Ids grow, so in a tie the lower id is ahead.
CREATE TABLE runs (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    token       BLOB NOT NULL UNIQUE, -- makes storing a run twice impossible
    player_id   INTEGER NOT NULL REFERENCES players,
    nickname_id INTEGER REFERENCES nicknames,
    awaits_name INTEGER NOT NULL,
    board       TEXT NOT NULL,
    merit       INTEGER NOT NULL,
    score       INTEGER NOT NULL,
    time_ms     INTEGER NOT NULL,
    extras      TEXT NOT NULL, -- a JSON object of the game's further figures
    finished    INTEGER NOT NULL
) STRICT;
CREATE INDEX runs_awaiting_name ON runs (player_id) WHERE awaits_name;
CREATE INDEX runs_by_nickname ON runs (nickname_id) WHERE nickname_id IS NOT NULL;

-- Each nickname's best run in each current period, so that a table is one walk along an index.
CREATE TABLE bests (
    board       TEXT NOT NULL,
    days        INTEGER NOT NULL, -- the period's length: 1, 7, or 0 for all time
    first_day   INTEGER NOT NULL, -- days since 1970; 0 for all time
    nickname_id INTEGER NOT NULL REFERENCES nicknames,
    merit       INTEGER NOT NULL,
    run_id      INTEGER NOT NULL REFERENCES runs,
    PRIMARY KEY (board, days, first_day, nickname_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX bests_in_order ON bests (board, days, first_day, merit DESC, run_id);

CREATE TABLE replays (
    run_id  INTEGER PRIMARY KEY REFERENCES runs,
    written INTEGER NOT NULL UNIQUE, -- the bytes of all replays ever stored, up to this one
    file    BLOB NOT NULL
) STRICT;

-- Unfinished replays: games that were saved, or cut off.
CREATE TABLE saves (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    player_id INTEGER NOT NULL REFERENCES players,
    cut_off   INTEGER NOT NULL,
    ranked    INTEGER NOT NULL, -- whether the next continuation counts for a table
    game      TEXT NOT NULL,
    merit     INTEGER NOT NULL,
    score     INTEGER NOT NULL,
    time_ms   INTEGER NOT NULL,
    extras    TEXT NOT NULL,
    stored    INTEGER NOT NULL,
    file      BLOB NOT NULL
) STRICT;
CREATE INDEX saves_by_player ON saves (player_id, cut_off);

CREATE TABLE achievements (
    player_id INTEGER NOT NULL REFERENCES players,
    id        TEXT NOT NULL,
    earned    INTEGER NOT NULL,
    PRIMARY KEY (player_id, id)
) STRICT, WITHOUT ROWID;
