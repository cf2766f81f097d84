-- A solo game has one token from its start to its run, through any saves. So a newer copy can
-- replace an older one, and `runs.token` lets the game into its table only once.
ALTER TABLE saves ADD COLUMN token BLOB;
UPDATE saves SET token = randomblob(16);
CREATE UNIQUE INDEX saves_by_token ON saves (token, cut_off);

-- The process that last continued a cut-off game. While it runs, no other offers the game.
ALTER TABLE saves ADD COLUMN held_by INTEGER;

-- For a program of release 1 that has the database open while it is migrated.
CREATE TRIGGER save_without_token AFTER INSERT ON saves WHEN new.token IS NULL BEGIN
    UPDATE saves SET token = randomblob(16) WHERE id = new.id;
END;

-- The name of this server, as `host:port`, under which each key first had something stored.
CREATE TABLE first_dialled (
    player_id INTEGER PRIMARY KEY REFERENCES players,
    name      TEXT NOT NULL
) STRICT;
