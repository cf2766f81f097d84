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
    demerit     INTEGER NOT NULL, -- minus the run's merit, so that (demerit, run_id) is the order
    run_id      INTEGER NOT NULL REFERENCES runs,
    PRIMARY KEY (board, days, first_day, nickname_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX bests_in_order ON bests (board, days, first_day, demerit, run_id);

-- Each table of `bests` in stretches of at most 2,048 rows. A rank is then a sum of their lengths
-- and a short count, where counting a million rows would be slow. The triggers below keep them.
CREATE TABLE stretches (
    board     TEXT NOT NULL,
    days      INTEGER NOT NULL,
    first_day INTEGER NOT NULL,
    demerit   INTEGER NOT NULL, -- with run_id, where it starts; it ends where the next starts
    run_id    INTEGER NOT NULL,
    length    INTEGER NOT NULL,
    PRIMARY KEY (board, days, first_day, demerit, run_id)
) STRICT, WITHOUT ROWID;

-- A procedure: inserting here counts a row of `bests` in (1) or out (-1).
CREATE VIEW recount (board, days, first_day, demerit, run_id, change) AS
SELECT * FROM stretches WHERE FALSE;
CREATE TRIGGER recounting INSTEAD OF INSERT ON recount BEGIN
    -- A row above every stretch opens one that starts above every row.
    INSERT INTO stretches
    SELECT new.board, new.days, new.first_day, -9223372036854775808, 0, 0 WHERE NOT EXISTS (
        SELECT 1 FROM stretches
        WHERE board = new.board AND days = new.days AND first_day = new.first_day
          AND (demerit, run_id) <= (new.demerit, new.run_id));
    UPDATE stretches SET length = length + new.change
    WHERE (board, days, first_day, demerit, run_id) = (
        SELECT board, days, first_day, demerit, run_id FROM stretches
        WHERE board = new.board AND days = new.days AND first_day = new.first_day
          AND (demerit, run_id) <= (new.demerit, new.run_id)
        ORDER BY demerit DESC, run_id DESC LIMIT 1);
END;

CREATE TRIGGER best_added AFTER INSERT ON bests BEGIN
    INSERT INTO recount VALUES (new.board, new.days, new.first_day, new.demerit, new.run_id, 1);
END;
CREATE TRIGGER best_removed AFTER DELETE ON bests BEGIN
    INSERT INTO recount VALUES (old.board, old.days, old.first_day, old.demerit, old.run_id, -1);
END;
CREATE TRIGGER best_changed AFTER UPDATE ON bests BEGIN
    INSERT INTO recount VALUES (old.board, old.days, old.first_day, old.demerit, old.run_id, -1);
    INSERT INTO recount VALUES (new.board, new.days, new.first_day, new.demerit, new.run_id, 1);
END;

CREATE TRIGGER stretch_emptied AFTER UPDATE ON stretches WHEN new.length = 0 BEGIN
    DELETE FROM stretches WHERE (board, days, first_day, demerit, run_id)
        = (new.board, new.days, new.first_day, new.demerit, new.run_id);
END;
CREATE TRIGGER stretch_halved AFTER UPDATE ON stretches WHEN new.length > 2048 BEGIN
    INSERT INTO stretches
    SELECT board, days, first_day, demerit, run_id, new.length - 1024 FROM bests
    WHERE board = new.board AND days = new.days AND first_day = new.first_day
      AND (demerit, run_id) >= (new.demerit, new.run_id)
    ORDER BY demerit, run_id LIMIT 1 OFFSET 1024;
    UPDATE stretches SET length = 1024 WHERE (board, days, first_day, demerit, run_id)
        = (new.board, new.days, new.first_day, new.demerit, new.run_id);
END;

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
