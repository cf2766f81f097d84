-- Each open room, as it last stood, for a server that starts to bring it back.
CREATE TABLE checkpoints (
    code       TEXT PRIMARY KEY,
    held_by    INTEGER, -- the process that plays it; NULL once that has stopped
    is_awaited INTEGER NOT NULL, -- its players will come back to the next `arcade serve`
    strikes    INTEGER NOT NULL, -- the starts that have brought it back, and got it no further
    stored     INTEGER NOT NULL,
    image      TEXT NOT NULL -- JSON
) STRICT;

-- Its replay, which changes far more often. Any pieces after one that is not full are left from
-- an earlier match.
CREATE TABLE checkpoint_pieces (
    code   TEXT NOT NULL,
    number INTEGER NOT NULL,
    piece  BLOB NOT NULL,
    PRIMARY KEY (code, number)
) STRICT, WITHOUT ROWID;
