-- What makes this server's cookies differ from those of another with the same password.
CREATE TABLE salt (bytes BLOB NOT NULL) STRICT;
INSERT INTO salt VALUES (randomblob(32));

-- A dropped key no longer signs in, though its row may still stand for the keys paired with it.
ALTER TABLE players ADD COLUMN is_dropped INTEGER NOT NULL DEFAULT FALSE;
ALTER TABLE players ADD COLUMN is_organiser INTEGER NOT NULL DEFAULT FALSE;

-- A ban is on one of a nickname, a player and a range of addresses. `nicknames.banned` follows it.
CREATE TABLE bans (
    id          INTEGER PRIMARY KEY,
    nickname_id INTEGER UNIQUE REFERENCES nicknames,
    player_id   INTEGER UNIQUE REFERENCES players,
    address     TEXT UNIQUE,
    is_stand_in INTEGER NOT NULL DEFAULT FALSE, -- the nickname's row was made for it, and goes with it
    renamed_to  INTEGER REFERENCES nicknames, -- what the nickname has become, and is read as
    reason      TEXT,
    until       INTEGER
) STRICT;
INSERT INTO bans (nickname_id) SELECT id FROM nicknames WHERE banned;
CREATE INDEX guest_names ON match_players (guest_name) WHERE guest_name IS NOT NULL;

-- What operators and organisers have done. A running server logs each, and reads the bans again.
CREATE TABLE admin_actions (
    id    INTEGER PRIMARY KEY AUTOINCREMENT,
    done  INTEGER NOT NULL,
    actor TEXT NOT NULL,
    words TEXT NOT NULL
) STRICT;

-- What an operator's command wants of the running servers, for as long as it waits for them.
CREATE TABLE orders (
    id    INTEGER PRIMARY KEY AUTOINCREMENT,
    given INTEGER NOT NULL,
    json  TEXT NOT NULL
) STRICT;
CREATE TABLE answers (
    order_id INTEGER NOT NULL REFERENCES orders ON DELETE CASCADE,
    words    TEXT NOT NULL
) STRICT;

CREATE TABLE tournaments (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    title        TEXT NOT NULL,
    best_of      INTEGER NOT NULL,
    wait_seconds INTEGER NOT NULL,
    opened       INTEGER NOT NULL,
    progress     TEXT NOT NULL, -- check_in, running, finished or cancelled
    results      TEXT NOT NULL -- a JSON array with an object for each match, in the bracket's order
) STRICT;
CREATE INDEX tournaments_by_progress ON tournaments (progress);
CREATE UNIQUE INDEX titles_at_check_in ON tournaments (title) WHERE progress = 'check_in';

CREATE TABLE entrants (
    tournament_id INTEGER NOT NULL REFERENCES tournaments,
    place         INTEGER NOT NULL, -- from 0: in the check-in, and from the start on as a seed
    nickname_id   INTEGER REFERENCES nicknames, -- NULL once it is erased
    bot           INTEGER NOT NULL,
    rating        INTEGER NOT NULL,
    PRIMARY KEY (tournament_id, place)
) STRICT, WITHOUT ROWID;
