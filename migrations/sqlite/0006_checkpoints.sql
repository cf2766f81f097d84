-- Each open room, as it last stood, for a server that starts to bring it back.
CREATE TABLE checkpoints (
    code        TEXT PRIMARY KEY,
    held_by     INTEGER, -- the process that plays it; NULL once that has stopped
    is_awaited  INTEGER NOT NULL, -- its players will come back to the next `arcade serve`
    strikes     INTEGER NOT NULL, -- the starts that have brought it back, and got it no further
    stored      INTEGER NOT NULL,
    image       TEXT NOT NULL, -- JSON
    full_pieces INTEGER NOT NULL,
    last_piece  BLOB NOT NULL
) STRICT;

-- The earlier key events of a long match. Those from `full_pieces` on are left from another.
CREATE TABLE checkpoint_pieces (
    code   TEXT NOT NULL REFERENCES checkpoints ON DELETE CASCADE,
    number INTEGER NOT NULL,
    piece  BLOB NOT NULL,
    PRIMARY KEY (code, number)
) STRICT;
